import { expect, test } from '@jest/globals';
import { RelayedPage } from './relay/relayed-page.ts';
import { boundsOf, isWorkbench, Permissions } from './rules.ts';

test('a site has only the permissions that it was given', () => {
  const permissions = new Permissions();
  permissions.set('camera', true, 'https://meet.test');
  expect(permissions.allows('https://meet.test/room', 'media', ['video'])).toBe(true);
  expect(permissions.allows('https://meet.test/room', 'media', ['video', 'audio'])).toBe(false);
  expect(permissions.allows('https://meet.test/room', 'media', [])).toBe(false);
  expect(permissions.allows('https://meet.test/room', 'openExternal')).toBe(false);
  expect(permissions.allows('https://other.test/', 'media', ['video'])).toBe(false);
  permissions.set('camera', false, 'https://meet.test');
  expect(permissions.allows('https://meet.test/room', 'media', ['video'])).toBe(false);
});

test("only the workbench's own page counts as the workbench", () => {
  const origin = 'http://127.0.0.1:4000';
  expect(isWorkbench(`${origin}/#space=1`, origin)).toBe(true);
  for (const url of [`${origin}/content/ticket/a.html`, 'http://127.0.0.1:40001/', `blob:${origin}/`, 'file:///', ''])
    expect(isWorkbench(url, origin)).toBe(false);
});

test('a view meets its neighbours at any zoom', () => {
  expect(boundsOf({ x: 10.4, y: 20, width: 100.4, height: 50 }, 1.5)).toEqual({ x: 16, y: 30, width: 150, height: 75 });
});

test('each click lets a page open one window, on the web', () => {
  const around = { pages: new Map(), sessions: new Map(), emit: () => {} };
  const page = new RelayedPage({ targetId: 'page' } as never, {} as never, around as never);
  expect(page.mayOpen('https://a.test/')).toBe(false);
  page.userActed();
  expect([page.mayOpen('https://a.test/'), page.mayOpen('https://a.test/')]).toEqual([true, false]);
  page.userActed();
  expect(page.mayOpen('file:///notes.txt')).toBe(false);
});
