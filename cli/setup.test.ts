import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { runCli, scratchFolder, testEnvironment, writeFiles } from '../server/testing/index.ts';

test('setup puts berth on the PATH of a new shell, once, and --remove takes it away', async () => {
  const HOME = join(scratchFolder({ "Zoë's home/.profile": 'export MINE=1' }), "Zoë's home");
  const env = { ...testEnvironment(scratchFolder()), HOME, SHELL: '/bin/sh' };
  const profile = () => readFileSync(join(HOME, '.profile'), 'utf8');
  expect((await runCli(['setup'], env)).stdout).toContain('open a new terminal');
  const first = profile();
  await runCli(['setup'], env);
  expect(profile()).toBe(first);
  const script = 'PATH=; . "$HOME/.profile"; echo $MINE; berth --version';
  expect(execFileSync('sh', ['-c', script], { env, encoding: 'utf8' })).toMatch(/^1\n\d+\.\d+\.\d+\n$/);
  await runCli(['setup', '--remove'], env);
  expect(existsSync(join(HOME, '.local/bin/berth'))).toBe(false);
});

test("setup leaves alone a program that is not its own, and a shell's files when PATH is right", async () => {
  const folder = scratchFolder();
  const env = { ...testEnvironment(scratchFolder()), PATH: folder } as NodeJS.ProcessEnv;
  expect((await runCli(['setup', '--dir', folder], env)).stdout).toBe(`Installed ${folder}/berth.\n`);
  writeFiles(folder, { berth: 'mine' });
  for (const flags of [[], ['--remove']])
    expect((await runCli(['setup', '--dir', folder, ...flags], env)).stderr).toContain("is not Berth's launcher");
  expect(readFileSync(join(folder, 'berth'), 'utf8')).toBe('mine');
});
