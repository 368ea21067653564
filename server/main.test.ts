import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { defer, runCli, scratchFolder, startBerth, testEnvironment } from './testing/index.ts';

async function occupy(port: number) {
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  defer(() => server.close());
  return server.address().port;
}

test('a second start finds the first, and opens its folder there', async () => {
  const berth = await startBerth();
  const path = scratchFolder();
  const second = await berth.cli(['serve', path, '--json']);
  expect(second).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('already running') });
  expect(JSON.parse(second.stdout)).toEqual({ ...berth.instance, loginUrl: expect.stringContaining('space=') });
  expect((await berth.call('project_list', {})).projects).toMatchObject([{ path }]);
});

test('a data folder keeps its port, and takes another while that is busy', async () => {
  const home = scratchFolder();
  const first = await startBerth({ home, args: [] });
  await first.stop();
  const second = await startBerth({ home, args: [] });
  await second.stop();
  expect(second.instance.url).toBe(first.instance.url);

  const port = await occupy(Number(new URL(first.instance.url).port));
  const third = await startBerth({ home, args: [] });
  expect(third.instance.url).not.toBe(first.instance.url);
  await third.stop();
  expect(third.stderr()).toContain(`Port ${port} is in use`);
});

test('a busy port that was asked for, or a missing folder, stops the start with the cause', async () => {
  const env = testEnvironment(scratchFolder());
  expect(await runCli(['serve', '--port', String(await occupy(0))], env)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('is in use'),
  });
  expect(await runCli(['serve', '/no/such/folder', '--port', '0'], env)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('no file or folder at'),
  });
});

test.each(['SIGINT', 'SIGTERM'])('%s flushes the audit log and leaves no record of the instance', async (signal) => {
  const berth = await startBerth();
  await berth.call('app_health', {});
  expect(await berth.stop(signal)).toBe(0);
  expect([join(berth.home, 'instance.json'), berth.instance.socket].filter(existsSync)).toEqual([]);
  expect(
    berth
      .readLog()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).msg),
  ).toEqual(['listening', 'stopping']);
  expect((await (await berth.restart()).call('audit_list', { toolName: 'app_health' })).records).toHaveLength(1);
});

test('a data folder too deep for a socket path still works', async () => {
  const berth = await startBerth({ home: join(scratchFolder(), 'très long '.repeat(12)) });
  expect((await berth.cli(['app', 'health'])).stdout).toContain('version');
});
