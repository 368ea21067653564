import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { defer, scratchFolder, testEnvironment, writeFiles } from '../../server/testing/index.ts';
import { bundled } from '../layout.ts';
import { faultsOfFiles, verify } from './verify.ts';

const out = scratchFolder();
const resources = join(out, 'My Apps', 'resources');
const { berth, launcher, node } = bundled(resources);

beforeAll(() => {
  const staged = join(out, 'staged');
  execFileSync(process.execPath, ['--import', 'tsx', 'electron-wrapper/packaging/main.ts', 'stage', staged]);
  renameSync(staged, join(out, 'My Apps'));
}, 300_000);

test('the staged files run the server, npm and npx once moved, where no Node is on PATH', () => {
  const bin = scratchFolder();
  execFileSync('ln', ['-s', execFileSync('which', ['dirname'], { encoding: 'utf8' }).trim(), bin]);
  const env = { ...testEnvironment(scratchFolder()), PATH: bin };
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { env, encoding: 'utf8' });
  run(launcher, 'setup', '--dir', bin);
  const command = join(bin, 'berth');
  defer(() => spawnSync(command, ['app', 'stop'], { env }));
  expect(run(command, 'desktop-link', scratchFolder())).toContain('&space=');
  env.PATH = join(node, '..');
  for (const name of ['npm', 'npx']) expect(run(join(env.PATH, name), '--version')).toMatch(/^\d+\./);
});

test("the preload script needs nothing that a sandbox lacks, and the wrapper is not in the server's files", () => {
  const preload = readFileSync(join(out, 'My Apps', 'app', 'preload.cjs'), 'utf8');
  expect(preload.match(/require\(.*?\)/g)).toEqual(['require("electron")']);
  expect(readdirSync(join(berth, 'node_modules'))).not.toContain('electron');
});

test('the verifier names a missing or unrunnable helper, and a native module that does not load', () => {
  const helper = `node_modules/node-pty/prebuilds/darwin-${process.arch}/spawn-helper`;
  rmSync(join(berth, helper), { force: true });
  expect(faultsOfFiles(resources, 'darwin')).toEqual(["node-pty's spawn-helper is missing."]);
  writeFiles(berth, { [helper]: '' });
  expect(() => verify(resources)).toThrow('spawn-helper has lost its run bit');
  chmodSync(join(berth, helper), 0o755);
  rmSync(join(berth, 'node_modules/better-sqlite3/build'), { recursive: true });
  expect(() => verify(resources)).toThrow('SQLite fails under the bundled Node');
});
