import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import {
  BIN,
  defer,
  runCli,
  scratchFolder,
  startBerth,
  type TestBerth,
  testEnvironment,
  until,
} from '../server/testing/index.ts';

let berth: TestBerth;
let project: { path: string; projectId: string; spaceId: string };
beforeAll(async () => {
  berth = await startBerth();
  project = await berth.openProject({ 'src/é a.txt': 'one\ntwo\n' });
});

const editorPanes = async (server: TestBerth, spaceId: string) =>
  (await server.call('space_get', { spaceId })).panes.filter(({ kind }) => kind === 'editor');

test('a tool is a command, with flags from its schema and the project of the current folder', async () => {
  const cwd = join(project.path, 'src');
  const edits = JSON.stringify([{ oldText: 'two', newText: '2' }]);
  expect(
    (await berth.cli(['workspace', 'edit-file', '--path', 'src/é a.txt', '--edits', edits], { cwd })).exitCode,
  ).toBe(0);
  const { stdout } = await berth.cli(['workspace', 'read_file', '--path', 'src/é a.txt', '--json'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, content: { text: 'one\n2\n' } });
  expect((await berth.cli(['workspace', 'read-file', '--help'])).stdout).toMatch(/--path <string>.*required/s);
  expect(await berth.cli(['workspace', 'read-file', '--path', 'a'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('No open project holds /'),
  });
});

test('a path on the disk is taken from the current folder', async () => {
  const { stdout } = await berth.cli(['project', 'open', '--path', '..', '--json'], { cwd: join(project.path, 'src') });
  expect(JSON.parse(stdout).content.projectId).toBe(project.projectId);
});

test('berth call takes arguments from a flag or standard input, and its exit code follows the result', async () => {
  const input = JSON.stringify({ projectId: project.projectId, path: 'new.txt', text: 'piped' });
  expect((await berth.cli(['call', 'workspace_write_file', '--args', '-'], { input })).exitCode).toBe(0);
  expect(readFileSync(join(project.path, 'new.txt'), 'utf8')).toBe('piped');
  for (const [args, code] of [
    [['app_helth'], 'UNKNOWN_TOOL'],
    [['app_health', '--args', '{'], 'VALIDATION_ERROR'],
  ]) {
    const { exitCode, stdout } = await berth.cli(['call', ...args, '--json']);
    expect([exitCode, JSON.parse(stdout).error.code]).toEqual([1, code]);
  }
});

test('lists are tables, with no colour in a pipe and no control characters from names', async () => {
  await berth.call('token_create', { name: 'evil\u001b[2J' });
  const { stdout } = await berth.cli(['client', 'list']);
  expect(stdout).toMatch(/^clientId +kind +name.*\nclient_\w+ +script +evil/);
  expect(stdout).not.toContain('\u001b');
});

test('matches are printed as grep prints them', async () => {
  const { stdout } = await berth.cli(['workspace', 'search', '--query', 'one'], { cwd: project.path });
  expect(stdout.split('\n')[0]).toBe('src/é a.txt:1: one');
});

test('a typo gets a suggestion and exit code 2', async () => {
  expect(await berth.cli(['projcet', 'list'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Did you mean project?'),
  });
  expect(await berth.cli(['project', 'list', '--jsn'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Did you mean --json?'),
  });
});

test('Ctrl+C cancels the running tool', async () => {
  const child = spawn(process.execPath, [BIN, 'mcp', 'connect', '--name', 'Slow', '--path', project.path], {
    env: berth.env,
  });
  await berth.nextRequest();
  child.kill('SIGINT');
  expect((await once(child, 'exit'))[0]).toBe(130);
  expect((await berth.call('audit_list', { toolName: 'mcp_connect' })).records[0].outcome).toBe('CANCELLED');
});

test('a permission request is answered from the command line', async () => {
  const writing = (await berth.delegate(project.projectId)).attempt('workspace_write_file', {
    path: 'b.txt',
    text: '',
  });
  const { requestId } = await berth.nextRequest();
  expect((await berth.cli(['permission', 'list'])).stdout).toContain(requestId);
  await berth.cli(['permission', 'decide', '--request-id', requestId, '--no-allow', '--reason', 'Not now']);
  expect((await writing).error.message).toContain('Not now');
});

test('berth edit --wait returns when its tab is closed', async () => {
  const editing = berth.cli(['edit', '--wait', 'src/é a.txt'], { cwd: project.path });
  const pane = await until(async () => (await editorPanes(berth, project.spaceId))[0]);
  expect(await Promise.race([editing, berth.call('app_health', {}).then(() => 'waiting')])).toBe('waiting');
  await berth.call('space_close_panes', { paneIds: [pane.paneId] });
  expect((await editing).exitCode).toBe(0);
});

test('bash completes commands, verbs, flags and tool names', async () => {
  const { stdout: script } = await berth.cli(['completion', 'bash']);
  const complete = (line: string) => {
    const run = `berth() { "$NODE" "$BIN" "$@"; }; ${script}\nCOMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _berth; echo "\${COMPREPLY[*]}"`;
    return execFileSync('bash', ['--norc', '-c', run], { env: { NODE: process.execPath, BIN } })
      .toString()
      .trim();
  };
  expect(
    ['berth permi', 'berth permission d', 'berth permission decide --rea', 'berth call app_hea'].map(complete),
  ).toEqual(['permission', 'decide', '--reason', 'app_health']);
});

test('berth file:line starts a server in the background, which app lists, reads and stops', async () => {
  const env = testEnvironment(scratchFolder());
  const cwd = scratchFolder({ '.git/HEAD': '', 'src/a.txt': 'one\ntwo\n' });
  const cli = (...args: string[]) => runCli(args, env, { cwd });
  defer(() => cli('app', 'stop'));
  expect(await cli('app', 'health')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('not running') });
  const spaceId = /space=(\w+)/.exec((await cli('src/a.txt:2')).stdout)[1];
  expect(JSON.parse((await cli('space', 'get', '--space-id', spaceId, '--json')).stdout).content.panes).toMatchObject([
    { key: 'src/a.txt' },
  ]);

  const other = await startBerth({ env: { HOME: env.HOME } });
  const list = async () => JSON.parse((await cli('app', 'list', '--json')).stdout).content.instances;
  const instances = await list();
  expect(instances.map(({ home }) => home)).toEqual([env.BERTH_HOME, other.home]);
  for (const args of [
    ['--instance', instances[1].instance, 'app', 'health'],
    ['app', 'health', '--socket', other.instance.socket],
  ]) {
    expect((await cli(...args)).stdout).toContain(`pid: ${other.instance.pid}`);
  }

  await other.stop('SIGKILL');
  expect((await cli('app', 'stop', '--instance', String(other.instance.pid))).stderr).toContain('No running Berth');
  expect((await cli('app', 'stop')).exitCode).toBe(0);
  expect(await list()).toEqual([]);
  expect(readdirSync(join(env.HOME, '.local/state/berth/instances'))).toEqual([]);
  expect((await cli('app', 'logs', '-n', '1')).stdout).toMatch(/^\S+ info stopping/);
});

test('berth doctor needs no server, and names the remedy for each fault', async () => {
  expect(await berth.cli(['doctor'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/✓ Chromium +\w+\/\d+/),
  });
  const home = join(scratchFolder({ file: '' }), 'file');
  const { exitCode, stdout } = await runCli(['doctor'], {
    PATH: '/nowhere',
    HOME: scratchFolder(),
    BERTH_HOME: home,
    BERTH_CHROMIUM: '/nowhere',
  });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/✓ Node.*✗ Chromium.*BERTH_CHROMIUM.*✗ git.*Install it.*✗ Data folder.*set BERTH_HOME/s);
});

test('the short forms open, list and photograph a tab, and the workbench', async () => {
  const cwd = scratchFolder();
  expect((await berth.cli(['navigate', 'data:text/html,<title>Hello</title><button>Go</button>'])).stdout).toContain(
    'button "Go"',
  );
  expect((await berth.cli(['tabs'])).stdout).toMatch(/tab_\w+ .*Hello/);
  await berth.cli(['screenshot', 'tab.png'], { cwd });
  await berth.cli(['app', 'screenshot', 'app.png', '--width', '900'], { cwd });
  await berth.cli(['app', 'bug-report', 'report.json'], { cwd });
  expect(readFileSync(join(cwd, 'tab.png')).toString('latin1', 1, 4)).toBe('PNG');
  expect(readFileSync(join(cwd, 'app.png')).readUInt32BE(16)).toBe(900);
  expect(JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8')).counts.spaces).toBeGreaterThan(0);
});
