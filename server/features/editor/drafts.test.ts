import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { WebSocket } from 'ws';
import type { EditorEvent } from '../../protocol/files/editor.ts';
import { frameReader, toFrames } from '../../protocol/files/editor-frames.ts';
import { defer, startBerth, type TestBerth, until, writeFiles } from '../../testing/index.ts';

let berth: TestBerth;
let projectId: string;
let spaceId: string;
let root: string;

function put(path: string, content: string) {
  writeFiles(root, { [path]: content });
  return { projectId, path };
}
const onDisk = (path: string) => readFileSync(join(root, path), 'utf8');
const draft = (path: string) => berth.call('draft_read', { projectId, path });
const swap = (oldText: string, newText: string) => ({ edits: [{ oldText, newText }] });

/** A window's end of the editor stream. */
async function attach() {
  const { ticket } = await berth.call('editor_attach', { projectId });
  const socket = new WebSocket(`${berth.instance.url.replace('http', 'ws')}/api/stream/${ticket}`).on(
    'error',
    () => {},
  );
  defer(() => socket.terminate());
  const events: EditorEvent[] = [];
  const read = frameReader();
  socket.on('message', (frame) => events.push(...[read(String(frame)) as EditorEvent].filter(Boolean)));
  await once(socket, 'open');
  const next = async <Type extends EditorEvent['type']>(type: Type) => {
    const event = await until(() => events.find((each) => each.type === type));
    events.splice(events.indexOf(event), 1);
    return event as Extract<EditorEvent, { type: Type }>;
  };
  const send = (request: object) => {
    for (const frame of toFrames({ id: 1, ...request })) socket.send(frame);
  };
  return { socket, send, next };
}

beforeAll(async () => {
  berth = await startBerth();
  ({ projectId, spaceId, path: root } = await berth.openProject());
});

describe('a draft', () => {
  test('survives a killed server with each accepted keystroke, and merges with what changed meanwhile', async () => {
    const { path } = put('typed.txt', '\r\nlast\r\n');
    const { send, next } = await attach();
    send({ type: 'open', path });
    let { revision } = await next('opened');
    for (const [index, key] of [...'hello'].entries()) {
      send({ type: 'change', revision, edits: [[index, index, key]] });
      ({ revision } = await next('accepted'));
    }
    berth = await berth.restart('SIGKILL');
    put(path, '\r\nchanged\r\n');
    expect((await berth.call('draft_list', { projectId })).drafts).toEqual([{ path, hasConflicts: false }]);
    await berth.call('draft_save', { projectId, path });
    expect(onDisk(path)).toBe('hello\r\nchanged\r\n');
    expect((await berth.call('draft_list', { projectId })).drafts).toEqual([]);
  });

  test("that clashes with an agent's edit keeps both, and is not saved until one is chosen", async () => {
    const file = put('clash.txt', 'a\nb\nc\n');
    await berth.call('draft_write', { ...file, text: 'mine\nb\nc\n' });
    const agent = await berth.delegate(projectId, 'auto');
    expect(await agent.call('workspace_edit_file', { ...file, ...swap('a\nb\nc', 'first\nb\nC') })).toMatchObject({
      draftConflicts: ['clash.txt'],
    });
    await agent.call('workspace_edit_file', { ...file, ...swap('first', 'second') });
    expect((await draft('clash.txt')).text).toMatch(/^<{7}.*\nmine\n={7}.*\nsecond\n>{7}.*\nb\nC\n$/);
    expect(await berth.attempt('draft_save', file)).toMatchObject({ error: { code: 'CONFLICT' } });
    expect(onDisk('clash.txt')).toBe('second\nb\nC\n');
    await berth.call('draft_resolve', { ...file, keep: 'mine' });
    await berth.call('draft_save', file);
    expect(onDisk('clash.txt')).toBe('mine\nb\nC\n');
  });

  test('outlives its file, which only a save by hand brings back', async () => {
    const file = put('deleted.txt', 'a\n');
    await berth.call('draft_write', { ...file, text: 'a\nb\n' });
    rmSync(join(root, file.path));
    await berth.call('draft_save', { ...file, isAutomatic: true });
    expect(existsSync(join(root, file.path))).toBe(false);
    await berth.call('draft_save', file);
    expect(onDisk(file.path)).toBe('a\nb\n');
  });
});

describe('the stream', () => {
  test('does not repeat typing that arrived just before the connection broke', async () => {
    const file = put('resent.txt', 'x\n\ny\n');
    await berth.call('draft_write', { ...file, text: 'hel x\n\nY\n' });
    const { send, next } = await attach();
    send({
      type: 'open',
      path: file.path,
      recover: { base: 'x\n\ny\n', sent: [[0, 0, 'hel ']], unsent: [[3, 3, 'lo']] },
    });
    await next('opened');
    expect(await draft(file.path)).toMatchObject({ text: 'hello x\n\nY\n', hasConflicts: false });
  });

  test('takes a paste larger than a message, and refuses edits that are stale or do not fit', async () => {
    const { path } = put('paste.txt', '');
    const { socket, send, next } = await attach();
    send({ type: 'open', path });
    const { revision } = await next('opened');
    send({ type: 'change', revision, edits: [[0, 0, 'line\n'.repeat(2_000_000)]] });
    const accepted = await next('accepted');
    send({ type: 'change', revision, edits: [[0, 0, 'late']] });
    await next('stale');
    send({ type: 'change', revision: accepted.revision, edits: [[5, 2, '']] });
    expect((await next('failed')).message).toContain('do not fit');
    socket.send('.{"type":');
    expect((await once(socket, 'close'))[0]).toBe(1002);
    expect((await draft(path)).text.length).toBe(10_000_000);
  });
});

describe("an agent's edits", () => {
  test("are undone without the user's own, saved or not", async () => {
    const file = put('review.txt', '1\n2\n3\n4\n5\n6\n7\n');
    const agent = await berth.delegate(projectId, 'auto');
    await agent.call('workspace_edit_file', { ...file, ...swap('1', 'agent one') });
    await berth.call('workspace_edit_file', { ...file, ...swap('3', 'saved') });
    await agent.call('workspace_edit_file', { ...file, ...swap('7', 'agent two') });
    await berth.call('draft_write', { ...file, text: onDisk(file.path).replace('5', 'unsaved\nlines') });
    expect((await draft(file.path)).editsToReview).toEqual([1, 8]);
    await berth.call('workspace_review_edits', { ...file, decision: 'keep', line: 1 });
    await berth.call('workspace_review_edits', { ...file, decision: 'undo' });
    expect(onDisk(file.path)).toBe('agent one\n2\nsaved\n4\n5\n6\n7\n');
    expect(await draft(file.path)).toMatchObject({
      text: 'agent one\n2\nsaved\n4\nunsaved\nlines\n6\n7\n',
      editsToReview: [],
    });
  });
});

describe('the history', () => {
  const entriesOf = async (path: string) =>
    (await berth.call('history_list', { projectId, path, limit: 1000 })).entries;

  test('says who wrote, survives a restart, and undoes one write under later ones', async () => {
    const file = put('log.txt', 'a\nb\nc\n');
    const agent = await berth.delegate(projectId, 'auto');
    const { groupId } = await agent.call('workspace_edit_file', { ...file, ...swap('a', 'A') });
    const later = await berth.call('workspace_edit_file', { ...file, ...swap('c', 'C') });
    berth = await berth.restart('SIGKILL');
    const [, first] = await entriesOf('log.txt');
    expect(first).toMatchObject({ callerName: 'Test agent', label: 'Edit' });
    expect((await berth.call('history_diff', { entryId: first!.entryId })).diff).toContain('-a\n+A\n');
    await berth.call('history_undo', { groupId });
    expect(onDisk('log.txt')).toBe('a\nb\nC\n');

    put('log.txt', 'a\nb\nagain\n');
    expect(await berth.attempt('history_undo', { groupId: later.groupId })).toMatchObject({
      error: { code: 'CONFLICT' },
    });
    await berth.call('history_restore', { entryId: first!.entryId });
    expect(onDisk('log.txt')).toBe('A\nb\nc\n');
  });

  test('keeps 100 writes of a file and only their contents, and joins auto-saves', async () => {
    const stored = () => readdirSync(join(berth.home, 'history')).length;
    const file = put('busy.txt', 'start');
    await berth.call('workspace_write_file', { ...file, text: 'first' });
    const before = stored();
    for (let count = 0; count < 110; count++)
      await berth.call('workspace_write_file', { ...file, text: `text ${count}` });
    expect([(await entriesOf('busy.txt')).length, stored() - before]).toEqual([100, 99]);

    const auto = put('auto.txt', '');
    for (const text of ['a', 'ab', 'abc']) {
      await berth.call('draft_write', { ...auto, text });
      await berth.call('draft_save', { ...auto, isAutomatic: true });
    }
    const entries = await entriesOf('auto.txt');
    expect(await Promise.all(entries.map(({ entryId }) => berth.call('history_read', { entryId })))).toMatchObject([
      { before: '', after: 'abc' },
    ]);
  });

  test('follows a moved folder, as drafts and tabs do', async () => {
    const file = put('dé😀/note.txt', 'a');
    await berth.call('workspace_write_file', { ...file, text: 'b' });
    await berth.call('draft_write', { ...file, text: 'unsaved' });
    await berth.call('workspace_show_file', file);
    await berth.call('workspace_move', { projectId, from: 'dé😀', to: 'moved' });
    expect(await draft('moved/note.txt')).toMatchObject({ text: 'unsaved', hasConflicts: false });
    expect(await entriesOf('moved/note.txt')).toHaveLength(1);
    expect(await berth.attempt('draft_read', file)).toMatchObject({ error: { code: 'NOT_FOUND' } });
    expect(JSON.stringify(await berth.call('space_get', { spaceId }))).toContain('"key":"moved/note.txt"');
  });
});
