import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import Sqlite from 'better-sqlite3';
import { scratchFolder, startBerth, writeFiles } from '../../testing/index.ts';
import { createLogger } from '../log.ts';
import { Paths } from '../paths.ts';
import { Storage } from './storage.ts';

const FIRST = `CREATE TABLE parent (id INTEGER PRIMARY KEY); CREATE TABLE child (parent REFERENCES parent ON DELETE CASCADE);
  INSERT INTO parent VALUES (1); INSERT INTO child VALUES (1);`;

/** Opens a data folder as a release with these migrations would. */
async function openWith(home: string, ...migrations: string[]) {
  const install = scratchFolder();
  mkdirSync(join(install, 'prisma/migrations'), { recursive: true });
  writeFiles(
    install,
    Object.fromEntries(migrations.map((sql, index) => [`prisma/migrations/${index}/migration.sql`, sql])),
  );
  const storage = new Storage(new Paths(home, install), createLogger(join(home, 'log')));
  await storage.open();
  storage.close();
}

function query(file: string, sql: string) {
  const sqlite = new Sqlite(file);
  try {
    return sqlite.prepare(sql).pluck().all();
  } finally {
    sqlite.close();
  }
}

test('a migration that redefines a table keeps its child rows, and is backed up first', async () => {
  const home = scratchFolder();
  await openWith(home, FIRST);
  await openWith(
    home,
    FIRST,
    'CREATE TABLE next (id INTEGER PRIMARY KEY, name); INSERT INTO next (id) SELECT id FROM parent; DROP TABLE parent; ALTER TABLE next RENAME TO parent;',
  );
  expect(query(join(home, 'berth.db'), 'SELECT parent FROM child')).toEqual([1]);
  const backups = readdirSync(join(home, 'backups'));
  expect(backups.map((name) => query(join(home, 'backups', name), 'PRAGMA user_version'))).toEqual([[1]]);
});

test('a migration that would orphan rows changes nothing', async () => {
  const home = scratchFolder();
  await openWith(home, FIRST);
  await expect(openWith(home, FIRST, 'DELETE FROM parent')).rejects.toThrow('would orphan rows of child');
  expect(query(join(home, 'berth.db'), 'SELECT id FROM parent')).toEqual([1]);
});

test('a database from a newer Berth is refused untouched', async () => {
  const home = scratchFolder();
  await openWith(home, ...Array(500).fill('SELECT 1'));
  const before = readFileSync(join(home, 'berth.db'));
  await expect(startBerth({ home })).rejects.toThrow('newer Berth');
  expect(readFileSync(join(home, 'berth.db')).equals(before)).toBe(true);
});

test('what was acknowledged survives kill -9', async () => {
  let berth = await startBerth();
  const { projectId, path } = await berth.openProject();
  await berth.call('settings_set', { key: 'permissions.waitSeconds', value: 77 });
  berth = await berth.restart('SIGKILL');
  expect(await berth.call('settings_get', { key: 'permissions.waitSeconds' })).toEqual({ value: 77 });
  expect((await berth.call('project_list', {})).projects).toMatchObject([{ projectId, path }]);
});

test('a corrupt database is moved aside, agents wait, and the last backup can be restored', async () => {
  let berth = await startBerth();
  const { projectId } = await berth.openProject();
  await berth.call('recovery_back_up', {});
  await berth.stop();
  const file = join(berth.home, 'berth.db');
  const damaged = readFileSync(file).fill(0xff, 4096);
  writeFileSync(file, damaged);

  berth = await berth.restart();
  const { loss } = await berth.call('recovery_status', {});
  expect(readFileSync(loss.movedTo).equals(damaged)).toBe(true);
  expect(loss.backupAt).toEqual(expect.any(Number));
  const agent = await berth.delegate((await berth.openProject()).projectId, 'auto');
  expect((await agent.attempt('app_health')).error).toEqual({
    code: 'PERMISSION_DENIED',
    message: expect.stringContaining('database was lost'),
  });

  await berth.call('recovery_restore', {});
  berth = await berth.restart();
  expect((await berth.call('project_list', {})).projects).toMatchObject([{ projectId }]);
  expect(await berth.call('recovery_status', {})).toEqual({ loss: null });
});

test('backups that are asked for at once, while writes go on, are each whole', async () => {
  const berth = await startBerth();
  const { projectId } = await berth.openProject({ 'large.txt': '' });
  await berth.call('draft_write', { projectId, path: 'large.txt', text: 'line\n'.repeat(400_000) });
  let writes = 0;
  let isDone = false;
  const backingUp = Promise.all([1, 2].map(() => berth.call('recovery_back_up', {}))).finally(() => {
    isDone = true;
  });
  while (!isDone) await berth.call('settings_set', { key: 'checkpoints.keep', value: 2 + (++writes % 100) });
  await backingUp;
  const backups = readdirSync(join(berth.home, 'backups')).filter((name) => name.endsWith('.db'));
  expect(backups.map((name) => query(join(berth.home, 'backups', name), 'PRAGMA quick_check'))).toEqual([
    ['ok'],
    ['ok'],
  ]);
});

test('backups go on after their folder was deleted', async () => {
  const berth = await startBerth();
  await berth.call('recovery_back_up', {});
  rmSync(join(berth.home, 'backups'), { recursive: true });
  await berth.call('recovery_back_up', {});
  expect(readdirSync(join(berth.home, 'backups'))).toEqual([expect.stringMatching(/\.db$/)]);
});

test('once the user has seen the loss, agents work again', async () => {
  const berth = await startBerth({
    home: scratchFolder({ 'berth.db': 'not a database, though long enough to be read as one' }),
  });
  const agent = await berth.delegate((await berth.openProject()).projectId);
  expect((await agent.attempt('app_health')).ok).toBe(false);
  await berth.call('recovery_accept', {});
  expect((await agent.attempt('app_health')).ok).toBe(true);
});

test("a transaction that fails takes no other caller's write with it", async () => {
  const home = scratchFolder();
  const storage = new Storage(new Paths(home, '.'), createLogger(join(home, 'log')));
  const db = await storage.open();
  const create = (key: string) => db.setting.create({ data: { key, value: '1' } });
  const keys = Array.from({ length: 30 }, (_, index) => `kept ${index}`);
  const others = (async () => {
    for (const key of keys) await create(key);
  })();
  await expect(db.$transaction([create('a'), create('b'), create('a')])).rejects.toThrow('Unique');
  await others;
  storage.close();
  await db.$disconnect();
  expect(query(join(home, 'berth.db'), 'SELECT key FROM Setting').sort()).toEqual(keys.sort());
});
