// Needs gpg and ssh-keygen on the PATH.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { openRepository } from '../server/testing/git.ts';
import { defer, scratchFolder, startBerth, type TestBerth } from '../server/testing/index.ts';
import { openWorkbench, type Workbench, waitForText } from './testing/workbench.ts';

const PASSPHRASE = 'open "sesame" $HOME';
let berth: TestBerth;
let page: Workbench;

beforeAll(async () => {
  berth = await startBerth();
  page = await openWorkbench(berth, (await openRepository(berth)).spaceId);
  await waitForText(page, 'main', 'footer');
});

function run(program: string, ...args: string[]) {
  return execFileSync(program, args, { env: berth.env, stdio: 'pipe' });
}

async function answer(passphrase: string) {
  await page.locator('input[type="password"]').fill(passphrase);
  await page.keyboard.press('Enter');
  await page.waitForSelector('input[type="password"]', { hidden: true });
}

async function signing(config: Record<string, string>) {
  const { repository, projectId } = await openRepository(berth, { 'a.txt': '1' });
  for (const [key, value] of Object.entries({ ...config, 'commit.gpgSign': 'true' }))
    repository.git('config', key, value);
  return { repository, amend: (message: string) => berth.attempt('git_commit', { projectId, message, amend: true }) };
}

test("a GPG key's passphrase is asked for in the workbench, and only until the agent has it", async () => {
  defer(() => run('gpgconf', '--kill', 'gpg-agent'));
  run(
    'gpg',
    '--batch',
    '--pinentry-mode',
    'loopback',
    '--passphrase',
    PASSPHRASE,
    '--quick-generate-key',
    'Tester <tester@example.com>',
    'ed25519',
  );
  run('gpgconf', '--reload', 'gpg-agent');
  const { repository, amend } = await signing({});
  const [refused] = await Promise.all([amend('Wrong'), answer('wrong')]);
  expect(refused).toMatchObject({ error: { message: expect.stringContaining('could not sign') } });
  const [signed] = await Promise.all([amend('Signed'), answer(PASSPHRASE)]);
  expect(signed).toMatchObject({ ok: true });
  expect(await amend('Again')).toMatchObject({ ok: true });
  run('git', '-C', repository.path, 'verify-commit', 'HEAD');
});

test("an SSH key's passphrase is asked for in the workbench", async () => {
  const key = join(scratchFolder(), 'key');
  run('ssh-keygen', '-q', '-t', 'ed25519', '-N', PASSPHRASE, '-f', key);
  const { repository, amend } = await signing({ 'gpg.format': 'ssh', 'user.signingKey': key });
  const [signed] = await Promise.all([amend('Signed'), answer(PASSPHRASE)]);
  expect(signed).toMatchObject({ ok: true });
  expect(repository.git('cat-file', 'commit', 'HEAD')).toContain('BEGIN SSH SIGNATURE');
});
