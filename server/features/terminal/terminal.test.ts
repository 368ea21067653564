import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth, until } from '../../testing/index.ts';
import { APP, isRunning } from '../process/testing/fixtures.ts';

let berth: TestBerth;
let projectId: string;
let path: string;
beforeAll(async () => {
  berth = await startBerth({ env: { HOME: scratchFolder({ '.bash_profile': 'export FROM_PROFILE=loaded' }) } });
  await berth.call('settings_set', { key: 'run.openPage', value: 'never' });
  ({ projectId, path } = await berth.openProject({ ...APP, 'sub/file': '' }));
});

const create = async () => (await berth.call('terminal_create', { projectId })).terminalId;
const infoOf = async (terminalId: string) =>
  (await berth.call('terminal_list', {})).terminals.find((each) => each.terminalId === terminalId);
async function enter(terminalId: string, line: string, pattern: string) {
  await berth.call('terminal_write', { terminalId, data: `${line}\r` });
  return (await berth.call('terminal_wait', { terminalId, pattern })).text;
}

test('it runs the login shell in the project, with true colour and `berth`, and reads as on screen', async () => {
  const terminalId = await create();
  await enter(
    terminalId,
    'shopt -q login_shell && echo $FROM_PROFILE $COLORTERM $PWD $(berth --version)',
    `^loaded truecolor ${path} \\d`,
  );
  await enter(terminalId, String.raw`clear; printf 'abc\rX\033[31m\n\346\227\245!\033[0m\n'`, '^日!$');
  expect((await berth.call('terminal_read', { terminalId })).text).toMatch(/^Xbc\n日!/);
  expect(JSON.stringify(await berth.call('audit_list', {}))).not.toContain('login_shell');
});

test('`exit` closes it; a failure keeps it, with its code, until a new shell is started', async () => {
  const terminalId = await create();
  await berth.call('terminal_write', { terminalId, data: 'exit 4\r' });
  await until(async () => (await infoOf(terminalId))?.exitCode === 4);
  expect(await berth.attempt('terminal_write', { terminalId, data: 'x' })).toMatchObject({
    error: { code: 'CONFLICT' },
  });
  await berth.call('terminal_reopen', { terminalId });
  await berth.call('terminal_write', { terminalId, data: 'exit 0\r' });
  await until(async () => !(await infoOf(terminalId)));
  expect(await berth.attempt('terminal_read', { terminalId })).toMatchObject({ error: { code: 'NOT_FOUND' } });
});

test('closing it ends its jobs, and reopening it brings back its scrollback', async () => {
  const terminalId = await create();
  const pid = Number(/^job (\d+)/m.exec(await enter(terminalId, 'sleep 600 & disown; echo job $!', '^job \\d+'))?.[1]);
  await berth.call('terminal_close', { terminalId });
  expect(isRunning(pid)).toBe(false);
  await berth.call('terminal_reopen', { terminalId });
  expect((await berth.call('terminal_read', { terminalId })).text).toContain(`job ${pid}`);
});

test('a server started by hand is listed with its address, and stopping it leaves the shell', async () => {
  const terminalId = await create();
  await enter(terminalId, 'node server.js', 'Local:');
  const { processes, ports } = await berth.call('process_list', { projectId });
  expect(processes).toMatchObject([{ processId: terminalId, kind: 'terminal', status: 'running' }]);
  expect(await (await fetch(processes[0]!.url!)).text()).toContain('hello');
  expect(ports[0]?.isOwn).toBe(true);
  await until(async () => (await infoOf(terminalId))?.isBusy);
  await berth.call('process_stop', { processId: terminalId });
  expect((await berth.call('process_list', { projectId })).processes).toEqual([]);

  await enter(terminalId, `cd ${scratchFolder()}; node ${path}/server.js | sed -u s/Local/Elsewhere/`, '^Elsewhere');
  expect((await berth.call('process_list', { projectId })).ports).toMatchObject([{ isOwn: false }]);
  await berth.call('terminal_close', { terminalId });
});

test("even in auto mode a delegate needs leave for the user's terminal, and none for its own", async () => {
  const terminalId = await create();
  const agent = await berth.delegate(projectId, 'auto');
  for (const [tool, args] of Object.entries({
    terminal_read: {},
    terminal_wait: { pattern: '.' },
    terminal_write: { data: 'ls\r' },
    terminal_close: {},
  })) {
    const result = agent.attempt(tool, { terminalId, ...args });
    expect((await berth.answer(false)).needs).toEqual([{ kind: 'terminal', target: terminalId }]);
    expect(await result).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  }
  const own = await agent.call('terminal_create', {});
  await agent.call('terminal_write', { ...own, data: 'echo "[$FROM_PROFILE]"\r' });
  await agent.call('terminal_wait', { ...own, pattern: '^\\[\\]$' });

  const stranger = await berth.delegate((await berth.openProject()).projectId, 'auto');
  const homeless = await berth.call('terminal_create', {});
  for (const args of [own, homeless])
    expect(await stranger.attempt('terminal_read', args)).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  expect((await stranger.call('terminal_list', {})).terminals).toEqual([]);
});

test('what a delegate types is judged as a command only when it is one whole line', async () => {
  const agent = await berth.delegate(projectId);
  const creating = agent.call('terminal_create', {});
  await berth.answer(true);
  const own = await creating;
  for (const [data, target] of [
    ['ls\r', 'ls'],
    ['ls\rpwd\r', '(type "ls\\rpwd\\r")'],
    ['ls', '(type "ls")'],
  ]) {
    const result = agent.attempt('terminal_write', { ...own, data });
    expect((await berth.answer(false)).needs).toEqual([{ kind: 'command', target }]);
    await result;
  }
});

test('after a restart it returns with its id, scrollback and folder', async () => {
  const terminalId = await create();
  await enter(terminalId, 'cd sub; seq 1000 1100', '^1100$');
  berth = await berth.restart();
  expect((await berth.call('terminal_read', { terminalId, scrollback: 200 })).text).toMatch(/^1000\n1001$.*^1100$/ms);
  await enter(terminalId, 'echo in $PWD', `^in ${path}/sub$`);
});
