import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { FAMILY, familyPids, isRunning } from '../../features/process/testing/fixtures.ts';
import { defer, runCli, startBerth, until } from '../../testing/index.ts';
import { parseStat } from './process-table.ts';
import { membersOf } from './trees.ts';

const row = (pid: number, parentPid: number, leaderPid: number, started: number) => ({
  pid,
  parentPid,
  groupPid: leaderPid,
  leaderPid,
  started,
  name: 'x',
});

test('a pid that a later process reuses is no member, and neither are its children', () => {
  const table = {
    rows: [row(9_000_001, 1, 9_000_001, 50), row(9_000_002, 9_000_001, 9_000_001, 51)],
    markOf: () => undefined,
  };
  expect(membersOf({ roots: [{ pid: 9_000_001, started: 50 }] }, table)).toHaveLength(2);
  expect(membersOf({ roots: [{ pid: 9_000_001, started: 10 }] }, table)).toEqual([]);
});

test('no name of a process can disguise its parent', () => {
  const names = fc.string({ unit: fc.constantFrom(')', '(', ' ', 'Z', '1', '\n') });
  fc.assert(
    fc.property(names, (name) => {
      expect(parseStat(`7 (${name}) S 6 5 4 ${'0 '.repeat(15)}99 0`)).toEqual({
        pid: 7,
        parentPid: 6,
        groupPid: 5,
        leaderPid: 4,
        started: 99,
        name,
      });
    }),
    { seed: 1 },
  );
});

test.each(['SIGKILL', 'SIGTERM'] as const)(
  'after %s of the server nothing that it started is left, and all else is',
  async (signal) => {
    const berth = await startBerth();
    const { projectId, path } = await berth.openProject(FAMILY);
    const bystander = spawn('sleep', ['600'], { cwd: path, env: berth.env });
    defer(() => bystander.kill());
    await berth.call('shell_run', { projectId, command: 'sh family.sh', waitSeconds: 0 });
    const { terminalId } = await berth.call('terminal_create', { projectId });
    await berth.call('terminal_write', { terminalId, data: 'nohup sh family.sh &\r' });
    const pids = await familyPids(path, 2);
    expect(pids.filter(isRunning)).toEqual(pids);

    await berth.stop(signal);

    await until(() => !pids.some(isRunning));
    expect(isRunning(bystander.pid!)).toBe(true);
  },
);

test("children get `berth`, and none of npm's variables; a delegate's also no keys, and only its present authority", async () => {
  const berth = await startBerth({
    env: {
      npm_execpath: '/npm',
      npm_config_prefix: '/elsewhere',
      INIT_CWD: '/',
      OPENAI_API_KEY: 'made-up',
      KEPT: 'yes',
    },
  });
  const { projectId, path } = await berth.openProject();
  const own = (await berth.call('shell_run', { projectId, command: 'env; berth project list' })).output;
  expect(own).not.toMatch(/npm_|INIT_CWD|BERTH_DELEGATE_TOKEN/);
  for (const text of ['OPENAI_API_KEY=made-up', 'KEPT=yes', projectId]) expect(own).toContain(text);

  const agent = await berth.delegate(projectId, 'auto');
  const { output } = await agent.call('shell_run', {
    projectId,
    command: 'env; echo $BERTH_DELEGATE_TOKEN > token; berth project list',
  });
  expect(output).not.toContain('made-up');
  expect(output).not.toContain(berth.instance.token);
  expect(output).toContain('PERMISSION_DENIED');

  const env = { ...berth.env, BERTH_DELEGATE_TOKEN: readFileSync(join(path, 'token'), 'utf8').trim() };
  const run = () => runCli(['shell', 'run', '--command', 'true'], env);
  expect((await run()).exitCode).toBe(0);
  await berth.call('client_set_mode', { clientId: agent.clientId, mode: 'readOnly' });
  expect((await run()).stderr).toContain('read-only mode');
  await berth.call('client_revoke', { clientId: agent.clientId });
  expect((await run()).stderr).toMatch(/token/i);
});
