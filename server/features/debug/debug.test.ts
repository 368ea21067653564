import { appendFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth, writeFiles } from '../../testing/index.ts';

let berth: TestBerth;

beforeAll(async () => {
  berth = await startBerth();
});

const writeLog = (record: object | string) =>
  appendFileSync(
    join(berth.home, 'logs', 'berth.log'),
    `${typeof record === 'string' ? record : JSON.stringify(record)}\n`,
  );

test('the log is read newest first, by level and text, past a line that was cut short', async () => {
  writeLog({ level: 40, time: 1, msg: 'pump one' });
  writeLog('{"level":50,"time":2,"msg":"pump cut');
  writeLog({ level: 30, time: 3, msg: 'pump two' });
  writeLog({ level: 50, time: 4, msg: 'Pump three', valve: 7 });
  expect((await berth.call('app_logs', { level: 'warn', query: 'pump' })).records).toEqual([
    { at: 4, level: 'error', message: 'Pump three', fields: { valve: 7 } },
    { at: 1, level: 'warn', message: 'pump one', fields: {} },
  ]);
});

test('a bug report tells what happened, and holds no names, file text, addresses or tokens', async () => {
  const { projectId, path } = await berth.openProject();
  await berth.call('workspace_write_file', { projectId, path: 'PRIVATE.txt', text: 'PRIVATE text' });
  await berth.attempt('workspace_read_file', { projectId, path: 'PRIVATE-missing.txt' });
  await berth.attempt('PRIVATE_tool', {});
  await berth.call('space_create', { name: 'PRIVATE space' });
  await berth.call('settings_set', { key: 'keyboard.shortcuts', value: { PRIVATE: [] } });
  await berth.call('settings_set', { key: 'workbench.theme', value: 'dark' });
  const stack = `SyntaxError: PRIVATE prompt\n    at parse (${resolve('dist/server/main.js')}:1:2)\n    at /home/PRIVATE/a.js:1:1`;
  writeLog({
    level: 50,
    time: 5,
    msg: 'failed',
    url: 'PRIVATE',
    err: { type: 'SyntaxError', message: 'PRIVATE', stack },
  });

  const report = await berth.call('app_bug_report', {});
  for (const hidden of ['PRIVATE', path, berth.home, berth.instance.token, resolve('.')]) {
    expect(JSON.stringify(report)).not.toContain(hidden);
  }
  expect(report.settings).toEqual({ 'keyboard.shortcuts': '[changed]', 'workbench.theme': 'dark' });
  expect(report.calls).toContainEqual(
    expect.objectContaining({ toolName: 'workspace_read_file', outcome: 'NOT_FOUND' }),
  );
  expect(report.logs[0].error).toEqual({ type: 'SyntaxError', frames: ['at parse (dist/server/main.js:1:2)'] });
  expect(report.counts.spaces).toBe(2);
});

test('pruning frees what it reports, keeps the newest daily backup, and follows no link', async () => {
  const outside = scratchFolder({ 'kept.txt': 'x'.repeat(9000) });
  writeFiles(berth.home, {
    'backups/daily-2026-01-01.db': 'x'.repeat(100),
    'backups/daily-2999-01-02.db': 'x'.repeat(200),
    'backups/migration-2026-01-03.db': 'x'.repeat(400),
    'trash/project/old.txt': 'x'.repeat(50),
  });
  symlinkSync(outside, join(berth.home, 'trash', 'link'));
  const { parts, tables } = await berth.call('app_storage', {});
  expect(parts).toContainEqual({ name: 'trash', bytes: 50 + outside.length });
  expect(tables).toContainEqual({ name: 'AuditRecord', bytes: expect.any(Number) });

  expect(await berth.call('app_prune', { part: 'backups' })).toEqual({ freedBytes: 500 });
  expect(readdirSync(join(berth.home, 'backups'))).toEqual(['daily-2999-01-02.db']);
  await berth.call('app_prune', { part: 'trash' });
  expect(readdirSync(outside)).toEqual(['kept.txt']);
  expect((await berth.call('app_prune', { part: 'database' })).freedBytes).toBeGreaterThan(0);
});

test('a delegate can read none of it', async () => {
  const delegate = await berth.delegate((await berth.openProject()).projectId, 'auto');
  for (const tool of ['app_state', 'app_logs', 'app_storage', 'app_bug_report', 'space_list']) {
    expect(await delegate.attempt(tool, {})).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  }
});
