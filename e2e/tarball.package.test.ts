import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, writeFiles } from '../server/testing/index.ts';
import { createViteProject, playMainStory } from './testing/story.ts';
import { newWindow } from './testing/workbench.ts';

const user = scratchFolder({ 'package.json': '{"type":"module"}' });
const bin = join(user, 'node_modules/.bin/berth');

/** A folder with this clone's SQLite as a prebuilt file. Where none can be downloaded, it would else be compiled again. */
function localPrebuilds(): string {
  const [folder, sqlite] = [scratchFolder(), 'node_modules/better-sqlite3'];
  const { version } = JSON.parse(readFileSync(`${sqlite}/package.json`, 'utf8'));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  execFileSync('tar', ['-czf', join(folder, name), '-C', sqlite, 'build/Release/better_sqlite3.node']);
  return folder;
}

beforeAll(() => {
  execFileSync('npm', ['pack', '--ignore-scripts', '--pack-destination', user], { stdio: 'pipe' });
  const tarball = readdirSync(user).find((name) => name.endsWith('.tgz'));
  execFileSync('npm', ['install', '--prefer-offline', `./${tarball}`], {
    cwd: user,
    stdio: 'pipe',
    env: { ...process.env, JOBS: 'max', npm_config_better_sqlite3_local_prebuilds: localPrebuilds() },
  });
}, 600_000);

test('the installed package does the main job', async () => {
  const path = createViteProject();
  const berth = await startBerth({ bin, args: [path, '--port', '0'] });
  await playMainStory(berth, await newWindow(), path);
  const { projectId } = await berth.call('project_open', { path });
  await berth.call('workspace_write_file', {
    projectId,
    path: 'src/wrong.ts',
    text: 'export const count: number = "one";\n',
  });
  expect((await berth.call('workspace_diagnostics', { projectId, path: 'src/wrong.ts' })).diagnostics).toMatchObject([
    { line: 1, severity: 'error' },
  ]);
  expect((await berth.call('workspace_search', { projectId, query: '"one"' })).matches).toMatchObject([
    { path: 'src/wrong.ts' },
  ]);
});

test('a script in another TypeScript project is typed, and a wrong argument fails tsc', async () => {
  const project = scratchFolder({ 'a.txt': 'one' });
  const script = `
    import { connect, errorCodeOf } from 'berth-ide/client';
    const berth = await connect();
    const seen = new Promise<string>((resolve) => berth.watch('projects', ([first]) => first && resolve(first.path)));
    const { projectId } = await berth.project_open.mutate({ path: ${JSON.stringify(project)} });
    const { text, version } = await berth.workspace_read_file.query({ projectId, path: 'a.txt' });
    const write = () => berth.workspace_write_file.mutate({ projectId, path: 'a.txt', text: text.toUpperCase(), baseVersion: version });
    await write();
    console.log(await seen, await write().catch(errorCodeOf));
    await berth.close();`;
  writeFiles(user, { 'good.ts': script, 'bad.ts': script.replace("path: 'a.txt' }", 'path: 3 }') });
  const tsc = (file: string) =>
    spawnSync(
      process.execPath,
      [
        resolve('node_modules/typescript/bin/tsc'),
        file,
        ...'--strict --module nodenext --target es2023 --lib esnext,dom'.split(' '),
      ],
      { cwd: user, encoding: 'utf8' },
    );
  expect(tsc('good.ts')).toMatchObject({ stdout: '', status: 0 });
  expect(tsc('bad.ts').stdout).toMatch(/^bad\.ts\(6,\d+\).*'number' is not assignable to type 'string'/);

  const berth = await startBerth({ bin });
  expect(execFileSync(process.execPath, ['good.js'], { cwd: user, env: berth.env, encoding: 'utf8' })).toBe(
    `${project} CONFLICT\n`,
  );
  expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('ONE');
});
