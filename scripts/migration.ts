// With a name, writes the migration that prisma/schema still needs. Without one, fails if it needs any.
// It uses Prisma's WebAssembly schema engine, so that no native engine has to be downloaded.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import { listMigrations } from '../server/core/storage/migrate.ts';
import { filesUnder } from './build/step.ts';

const MIGRATIONS = 'prisma/migrations';
const GLUE = import.meta.resolve('@prisma/schema-engine-wasm/schema_engine_bg');

const glue = await import(GLUE);
const wasm = new WebAssembly.Module(readFileSync(new URL('schema_engine_bg.wasm', GLUE)));
const { exports } = new WebAssembly.Instance(wasm, { './schema_engine_bg.js': glue });
glue.__wbg_set_wasm(exports);
(exports.__wbindgen_start as (() => void) | undefined)?.();

// The engine sends a whole migration through executeRaw, which prepares only one statement.
const factory = new PrismaBetterSqlite3({ url: ':memory:' });
const connectToShadowDb = factory.connectToShadowDb.bind(factory);
factory.connectToShadowDb = async () => {
  const connection = await connectToShadowDb();
  const executeRaw = connection.executeRaw.bind(connection);
  connection.executeRaw = (query) =>
    query.args.length > 0 ? executeRaw(query) : connection.executeScript(query.sql).then(() => 0);
  return connection;
};

const files = filesUnder('prisma/schema').map((path) => ({ path, content: readFileSync(path, 'utf8') }));
const datamodels = files.map(({ path, content }) => [path, content]);
const engine = await glue.SchemaEngine.new({ datamodels }, () => {}, bindMigrationAwareSqlAdapterFactory(factory));
const { stdout, exitCode } = await engine.diff({
  from: {
    tag: 'migrations',
    baseDir: MIGRATIONS,
    shadowDbInitScript: '',
    lockfile: { path: 'migration_lock.toml', content: 'provider = "sqlite"' },
    migrationDirectories: listMigrations(MIGRATIONS).map((folder) => ({
      path: basename(folder),
      migrationFile: {
        path: 'migration.sql',
        content: { tag: 'ok', value: readFileSync(join(folder, 'migration.sql'), 'utf8') },
      },
    })),
  },
  to: { tag: 'schemaDatamodel', files },
  script: true,
  exitCode: true,
  filters: { externalTables: [], externalEnums: [] },
});

const [name] = process.argv.slice(2);
if (exitCode === 0) {
  console.log('The migrations match the schema.');
} else if (name) {
  const folder = join(MIGRATIONS, `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`);
  mkdirSync(folder);
  writeFileSync(join(folder, 'migration.sql'), stdout);
  console.log(`Wrote ${folder}.`);
} else {
  console.error(`The schema has changes that no migration makes. Run \`npm run migration -- <name>\`.\n\n${stdout}`);
  process.exitCode = 1;
}
