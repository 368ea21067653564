import { existsSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, until } from '../../testing/index.ts';
import { APP, FAMILY, familyPids, isRunning } from './testing/fixtures.ts';

let berth: TestBerth;
let projectId: string;
let path: string;
beforeAll(async () => {
  berth = await startBerth();
  ({ projectId, path } = await berth.openProject({ ...APP, ...FAMILY, 'sub dir/é.txt': '' }));
});
const run = (command: string, more = {}) => berth.call('shell_run', { projectId, command, ...more });

describe('shell_run', () => {
  test('returns the exit code and both streams in order, and reads no input', async () => {
    expect(await run('echo a; echo b > /dev/stderr; cat; echo 日本 & wait; exit 3')).toMatchObject({
      exitCode: 3,
      output: 'a\nb\n日本\n',
      running: false,
    });
    expect((await run('kill -9 $$')).exitCode).toBe(137);
    expect(await run('if')).toMatchObject({ exitCode: 2, output: expect.stringContaining('syntax error') });
  });

  test('takes a folder in the project and variables', async () => {
    expect((await run('ls; echo "$A"', { folder: 'sub dir', env: { A: '$(b) c' } })).output).toBe('é.txt\n$(b) c\n');
    await expect(run('ls', { folder: '..' })).rejects.toMatchObject({ code: 'PERMISSION_DENIED' });
    await expect(run('ls', { folder: 'none' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(run('ls', { env: { 'A B': '' } })).rejects.toMatchObject({ code: 'VALIDATION_ERROR' });
  });

  test('keeps the head and tail of long output', async () => {
    const { output, truncated } = await run('seq 1000000');
    expect(truncated).toBe(true);
    expect(output.length).toBeLessThan(31_000);
    expect(output).toMatch(/^1\n2\n.*left out.*\n1000000\n$/s);
  });

  test('gives a handle for a long command, to wait on, search and follow to its end', async () => {
    const { processId, exitCode } = await run('echo one; until [ -e go ]; do sleep 0.05; done; echo Two', {
      waitSeconds: 0,
    });
    expect(exitCode).toBeNull();
    expect(await berth.call('process_wait', { processId, pattern: '^o.e$' })).toMatchObject({ met: true, text: 'one' });
    await expect(berth.call('process_wait', { processId, waitSeconds: 0 })).rejects.toMatchObject({ code: 'TIMEOUT' });
    const { position } = await berth.call('process_logs', { processId });
    await run('touch go');
    expect((await berth.call('process_wait', { processId })).process.exitCode).toBe(0);
    expect((await berth.call('process_logs', { processId, after: position })).text).toBe('Two');
    expect((await berth.call('process_logs', { processId, search: 'tw' })).text).toBe('Two');
    expect((await berth.call('process_wait', { processId, pattern: 'never' })).met).toBe(false);
  });

  test('a pattern that is broken or would hang the server is refused', async () => {
    const { processId } = await run(`echo ${'a'.repeat(60)}!`);
    await expect(berth.call('process_logs', { processId, search: '(' })).rejects.toMatchObject({
      code: 'VALIDATION_ERROR',
    });
    await expect(berth.call('process_logs', { processId, search: '^(a+)+$' })).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
    });
  });

  test('what it leaves in the background stays listed until it is stopped', async () => {
    const { exitCode, output, running, processId } = await run('sleep 600 & echo $!');
    expect([exitCode, running]).toEqual([0, true]);
    expect((await berth.call('process_tree', { processId })).tree).toContainEqual(
      expect.objectContaining({ pid: Number(output), name: 'sleep' }),
    );
    await berth.call('process_stop', { processId });
    expect(isRunning(Number(output))).toBe(false);
  });

  test('cancelling it ends its whole tree, by force if need be', async () => {
    const controller = new AbortController();
    const result = berth.attempt('shell_run', { projectId, command: 'sh family.sh' }, { signal: controller.signal });
    const pids = await familyPids(path);
    controller.abort();
    expect(await result).toMatchObject({ error: { code: 'CANCELLED' } });
    await until(() => !pids.some(isRunning));
  });

  test('a process gets to finish its own shutdown', async () => {
    const { processId } = await run(
      `node -e "process.on('SIGTERM', () => setTimeout(() => { console.log('tidied'); process.exit() }, 50)); console.log('up'); setInterval(() => {}, 1000)"`,
      { waitSeconds: 0 },
    );
    await berth.call('process_wait', { processId, pattern: 'up' });
    await berth.call('process_stop', { processId });
    expect((await berth.call('process_logs', { processId })).text).toContain('tidied');
  });
});

test('ports come from sockets: a silent server is found, and a printed address that nothing serves is not', async () => {
  const hasIpv6 = Object.values(networkInterfaces())
    .flat()
    .some((each) => each?.address === '::1');
  const address = hasIpv6 ? '::1' : '127.0.0.1';
  const { processId } = await run(`echo http://localhost:1/; node server.js ${address} quiet`, { waitSeconds: 0 });
  const portsNow = async () => (await berth.call('process_list', { projectId })).ports;
  const found = await until(async () => (await portsNow())[0]);
  expect(await portsNow()).toMatchObject([
    { processId, addresses: [address], isOwn: true, url: `http://localhost:${found.port}/` },
  ]);
  expect((await berth.call('process_wait', { processId, port: found.port })).met).toBe(true);
  await berth.call('process_stop', { processId });
  expect(await portsNow()).toEqual([]);
});

describe('a delegate', () => {
  test('is asked about a command with its folder and variables, which a grant for the bare command does not cover', async () => {
    const agent = await berth.delegate(projectId);
    const first = agent.call('shell_run', { projectId, command: 'touch made' });
    await berth.answer(true, 'conversation');
    await first;
    const second = agent.attempt('shell_run', {
      projectId,
      command: 'touch made',
      folder: 'sub dir',
      env: { BASH_ENV: './x y' },
    });
    expect((await berth.answer(false)).needs).toEqual([
      { kind: 'command', target: "cd 'sub dir' && BASH_ENV='./x y' touch made" },
    ]);
    expect(await second).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
    expect([existsSync(join(path, 'made')), existsSync(join(path, 'sub dir/made'))]).toEqual([true, false]);
  });

  test("sees neither the user's own commands nor another project's", async () => {
    const { processId } = await run('echo private');
    const agent = await berth.delegate(projectId, 'auto');
    expect(JSON.stringify(await agent.call('process_list', { projectId }))).not.toContain('private');
    const reading = agent.attempt('process_logs', { processId });
    expect((await berth.answer(false)).needs[0]?.kind).toBe('terminal');
    expect((await reading).ok).toBe(false);
    const stranger = await berth.delegate((await berth.openProject()).projectId, 'auto');
    for (const tool of ['process_logs', 'process_wait', 'process_tree', 'process_stop', 'process_restart']) {
      expect(await stranger.attempt(tool, { processId })).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
    }
  });
});
