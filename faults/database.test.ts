import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import Sqlite from 'better-sqlite3';
import { startBerth, type TestBerth } from '../server/testing/index.ts';

/** A stopped server with a backup, whose database is too large to be checked at each start. */
async function withLargeDatabase() {
  const berth = await startBerth();
  const { projectId } = await berth.openProject();
  await berth.call('recovery_back_up', {});
  await berth.stop();
  const file = join(berth.home, 'berth.db');
  const sqlite = new Sqlite(file);
  sqlite.exec('CREATE TABLE ballast AS SELECT zeroblob(9000000)');
  const pages = sqlite.prepare('SELECT tbl_name, rootpage FROM sqlite_schema WHERE rootpage').raw().all();
  const size = sqlite.pragma('page_size', { simple: true });
  sqlite.close();
  const damage = (table: string) => {
    const bytes = readFileSync(file);
    for (const [name, page] of pages) if (name === table) bytes.fill(0xff, (page - 1) * size, page * size);
    writeFileSync(file, bytes);
  };
  return { berth, projectId, file, damage };
}

async function expectRecovery(damaged: TestBerth, projectId: string) {
  let berth = await damaged.restart();
  expect((await berth.call('recovery_status', {})).loss).toMatchObject({ backupAt: expect.any(Number) });
  await berth.call('recovery_restore', {});
  berth = await berth.restart();
  expect((await berth.call('project_list', {})).projects).toMatchObject([{ projectId }]);
}

test('damage that the start runs into is named, and the next start offers the backup', async () => {
  const { berth, projectId, damage } = await withLargeDatabase();
  damage('Project');
  await expect(berth.restart()).rejects.toThrow('database is damaged. Start Berth again');
  await expectRecovery(berth, projectId);
});

test('so is damage that a call runs into', async () => {
  const { berth, projectId, damage } = await withLargeDatabase();
  damage('Checkpoint');
  const running = await berth.restart();
  const { error } = await running.attempt('checkpoint_list', { projectId });
  expect(error.message).toContain('database is damaged. Start Berth again');
  await expectRecovery(running, projectId);
});

test('a database that was cut to nothing is not taken for a new one', async () => {
  const { berth, projectId, file } = await withLargeDatabase();
  truncateSync(file);
  await expectRecovery(berth, projectId);
});
