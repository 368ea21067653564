import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { groupsOf } from '../../protocol/workbench/layout.ts';
import { scratchFolder, startBerth, type TestBerth, until, writeFiles } from '../../testing/index.ts';
import { startSite } from '../driver/testing/site.ts';
import { APP, isRunning, SERVER } from '../process/testing/fixtures.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth({ env: { PORT: '0', npm_config_update_notifier: 'false' } });
  await berth.call('settings_set', { key: 'run.openPage', value: 'never' });
});

async function ready(starting: Promise<{ processId: string }>) {
  const { processId } = await starting;
  const { process, text } = await berth.call('process_wait', { processId });
  if (!process.url) throw new Error(text);
  return { processId, url: process.url };
}
const textAt = async (url: string) => (await fetch(url)).text();

test("a saved command runs in the project's Python environment", async () => {
  const { projectId, path } = await berth.openProject({
    '.venv/pyvenv.cfg': '',
    '.venv/bin/python3': '#!/bin/sh\necho inside',
  });
  chmodSync(join(path, '.venv/bin/python3'), 0o755);
  await berth.call('configuration_save', { projectId, name: 'app', command: 'python3 app.py' });
  const { processId } = await berth.call('project_run', { projectId });
  expect((await berth.call('process_wait', { processId })).text).toContain('inside');
});

test('a dev server starts once, restarts under its id, shows its crash and stops whole', async () => {
  const { projectId } = await berth.openProject(APP);
  const [first, again] = await Promise.all([
    ready(berth.call('project_run', { projectId })),
    berth.call('project_run', { projectId }),
  ]);
  const { processId } = first;
  expect(again.processId).toBe(processId);
  expect(await textAt(first.url)).toContain('hello');
  const { tree } = await berth.call('process_tree', { processId });
  expect(tree.flatMap(({ ports }) => ports)).toEqual([Number(new URL(first.url).port)]);

  const second = await ready(berth.call('process_restart', { processId }));
  expect(second.processId).toBe(processId);
  expect(tree.filter(({ pid }) => isRunning(pid))).toEqual([]);

  await fetch(`${second.url}crash`).catch(() => {});
  const crashed = await until(async () =>
    (await berth.call('process_list', { projectId })).processes.find(({ status }) => status === 'crashed'),
  );
  expect(crashed).toMatchObject({ exitCode: 3, lastLines: expect.arrayContaining(['the disk is on fire']) });
  expect(crashed.url).toBeUndefined();
});

test('a saved configuration has its folder and environment, and outlives the server with its log', async () => {
  const { projectId } = await berth.openProject({ ...APP, 'api/main.js': SERVER });
  await berth.call('configuration_save', {
    projectId,
    name: 'API',
    command: 'node main.js',
    folder: 'api',
    env: { GREETING: 'sailor' },
    isDefault: true,
  });
  const { processId, url } = await ready(berth.call('project_run', { projectId }));
  expect(await textAt(url)).toContain('hello sailor');
  const agent = await berth.delegate(projectId);
  expect(JSON.stringify(await agent.call('project_inspect', { projectId }))).not.toContain('sailor');

  berth = await berth.restart();
  expect((await berth.call('process_list', { projectId })).processes).toMatchObject([{ processId, status: 'stopped' }]);
  expect((await berth.call('process_logs', { processId })).text).toContain('Local:');
  await berth.call('configuration_delete', { projectId, name: 'API' });
  await expect(berth.call('project_run', { projectId, name: 'API' })).rejects.toThrow('dev, greet');
});

test('missing dependencies are noticed, and installed when asked', async () => {
  const { projectId } = await berth.openProject({
    'package.json': JSON.stringify({ scripts: { start: 'node -r dep server.js' }, dependencies: { dep: 'file:dep' } }),
    '.npmrc': 'offline=true\naudit=false',
    'dep/package.json': '{"name":"dep","version":"1.0.0"}',
    'dep/index.js': '',
    'server.js': SERVER,
  });
  const installOf = async () => (await berth.call('project_inspect', { projectId })).configurations[0]?.install;
  expect(await installOf()).toBe('npm install');
  await ready(berth.call('project_run', { projectId, install: true }));
  expect(await installOf()).toBeUndefined();
});

test('a package manager that is not installed is named, with how to get it', async () => {
  const bare = await startBerth({ env: { PATH: scratchFolder() } });
  const { projectId } = await bare.openProject({
    'package.json': JSON.stringify({ scripts: { dev: 'vite' } }),
    'pnpm-lock.yaml': '',
  });
  await expect(bare.call('project_run', { projectId })).rejects.toThrow(
    /pnpm, which is not on the server's PATH.*npm install --global pnpm/,
  );
});

test('leave for dev servers covers starting and stopping them, and no other script', async () => {
  const { projectId } = await berth.openProject(APP);
  const agent = await berth.delegate(projectId);
  const starting = agent.call('project_run', { projectId });
  expect((await berth.answer(true, 'conversation')).needs).toMatchObject([{ kind: 'dev-servers' }]);
  await agent.call('process_stop', { processId: (await starting).processId });
  const script = agent.attempt('project_run', { projectId, name: 'greet' });
  expect((await berth.answer(false)).needs).toEqual([{ kind: 'command', target: 'npm run greet' }]);
  expect((await script).ok).toBe(false);
});

test('`berth run`, `processes` and `devlogs` act on the current folder', async () => {
  const cwd = scratchFolder(APP);
  const url = /http\S+/.exec((await berth.cli(['run'], { cwd })).stdout)![0];
  expect((await berth.cli(['processes'], { cwd })).stdout).toMatch(new RegExp(`dev +running +${url}`));
  await textAt(`${url}page`);
  await until(async () => (await berth.cli(['devlogs', '--search', 'served'], { cwd })).stdout === 'served /page\n');
  const following = berth.cli(['devlogs'], { cwd });
  await fetch(`${url}crash`).catch(() => {});
  expect(await following).toMatchObject({
    exitCode: 3,
    stdout: expect.stringMatching(/Local: http.*the disk is on fire/s),
  });
  expect(await berth.cli(['run', 'greet'], { cwd })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^greetings$/m),
  });
});

test("a dev server's page opens behind a tab that an agent is driving", async () => {
  const { projectId, spaceId } = await berth.openProject(APP);
  await berth.call('space_open_pane', { spaceId, kind: 'editor', key: 'server.js', title: 'server.js' });
  const agent = await berth.delegate(projectId, 'auto');
  const { tabId } = await agent.call('browser_open', { url: (await startSite()).at('') });
  await berth.call('settings_set', { key: 'run.openPage', value: 'always' });
  await berth.call('project_run', { projectId });
  const { panes, layout } = await until(async () => {
    const space = await berth.call('space_get', { spaceId });
    return space.panes.filter(({ kind }) => kind === 'browser').length === 2 && space;
  });
  await berth.call('settings_set', { key: 'run.openPage', value: 'never' });
  const fronts = groupsOf(layout!.root).map(({ frontPaneId }) => frontPaneId);
  expect(fronts).toContain(panes.find(({ key }) => key === tabId)!.paneId);
});

describe('a new project', () => {
  test('from the static template runs, and its server withholds secrets and what lies outside', async () => {
    const parent = scratchFolder({ 'outside.txt': 'outside' });
    expect((await berth.cli(['new', 'my site'], { cwd: parent })).exitCode).toBe(0);
    const path = join(parent, 'my site');
    writeFiles(path, { '.env': 'made-up', 'é.txt': 'accent', 'à b/index.html': Buffer.from('café', 'latin1') });
    symlinkSync('../outside.txt', join(path, 'link.txt'));
    const { projectId } = await berth.call('project_open', { path });
    const { url } = await ready(berth.call('project_run', { projectId }));
    expect(await textAt(url)).toContain('It works');
    expect(await textAt(`${url}é.txt`)).toBe('accent');
    const folder = await fetch(`${url}à b?x=1`);
    expect([decodeURI(folder.url), folder.headers.get('content-type')]).toEqual([`${url}à b/?x=1`, 'text/html']);
    for (const name of ['.env', '%2eenv', 'link.txt', '..%2foutside.txt'])
      expect((await fetch(url + name)).status).toBe(404);
  });

  test.each([
    ['vite-react', 'Vite'],
    ['next', 'Next.js'],
  ] as const)('from %s is named after its folder', async (template, framework) => {
    const { projectId, path } = await berth.call('project_create', {
      path: join(scratchFolder(), 'new/Café App'),
      template,
    });
    expect(await berth.call('project_inspect', { projectId })).toMatchObject({
      name: 'cafe-app',
      frameworks: [framework, 'React'],
      defaultName: 'dev',
    });
    expect(readFileSync(join(path, '.gitignore'), 'utf8')).toContain('node_modules');
  });

  test('is cloned, but never into a folder that has files', async () => {
    const url = scratchFolder({ 'a.txt': 'a' });
    execFileSync(
      'sh',
      ['-c', 'git init -q && git add . && git -c user.name=Test -c user.email=test@example.com commit -qm First'],
      { cwd: url, env: berth.env },
    );
    const { path } = await berth.call('project_create', { path: scratchFolder(), url });
    expect(readdirSync(path).sort()).toEqual(['.git', 'a.txt']);
    for (const args of [{ path }, { path, url }, { path: join(path, 'a.txt') }]) {
      expect(await berth.attempt('project_create', args)).toMatchObject({ error: { code: 'CONFLICT' } });
    }
    expect(readdirSync(path).sort()).toEqual(['.git', 'a.txt']);
  });
});
