import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { beforeAll, expect, test } from '@jest/globals';
import { Connection } from '../cli/connection.ts';
import { readInstance } from '../cli/home.ts';
import { BIN, defer, runCli, scratchFolder, testEnvironment, until, writeFiles } from '../server/testing/index.ts';
import { debianPartner } from '../server/testing/partners.ts';
import { openTunnel, type Tunnel } from './testing/tunnel.ts';
import { click, newWindow, press, waitForText } from './testing/workbench.ts';

const keys = scratchFolder();
const remote = testEnvironment(scratchFolder());
const local = { ...testEnvironment(scratchFolder()), SSH_AUTH_SOCK: join(keys, 'agent') };
const flags = ['-F', join(keys, 'config'), '--no-open'];
let link: Tunnel;

function background(program: string, args: string[], env = local) {
  const child = spawn(program, args, { env });
  defer(() => child.kill());
  return child;
}

beforeAll(async () => {
  const sshd = debianPartner('/usr/sbin/sshd', 'openssh-server');
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  for (const name of ['host', 'user'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', `${name}-key`, '-f', join(keys, name)]);
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  link = await openTunnel(`http://127.0.0.1:${port}`);
  const variables = Object.entries(remote).flatMap(([name, value]) => (value ? [`${name}=${value}`] : []));
  writeFiles(keys, {
    sshd_config: `ListenAddress 127.0.0.1:${port}\nHostKey ${keys}/host\nAuthorizedKeysFile ${keys}/user.pub\nStrictModes no\nPidFile none\nPasswordAuthentication no\nSetEnv ${variables.join(' ')}\n`,
    config: `Host box\nHostName 127.0.0.1\nPort ${new URL(link.origin).port}\nUser ${userInfo().username}\nIdentityFile ${keys}/user\nIdentitiesOnly yes\nUserKnownHostsFile ${keys}/known\nStrictHostKeyChecking accept-new\nBatchMode yes\n`,
  });
  await once(background(sshd, ['-D', '-e', '-f', join(keys, 'sshd_config')]).stderr, 'data');
  background('ssh-agent', ['-D', '-a', local.SSH_AUTH_SOCK]);
  await until(() => existsSync(local.SSH_AUTH_SOCK));
  execFileSync('ssh-add', ['-q', join(keys, 'user')], { env: local });
  defer(() => runCli(['app', 'stop'], remote));
});

test('where Berth is missing, it says how to install it', async () => {
  const { exitCode, stderr } = await runCli(['ssh', 'box', ...flags, '--remote-command', 'no-such-berth'], local);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('npm install --global')]);
});

test('a tunnel cut in the middle of an edit and of a command loses nothing, and the agent still works', async () => {
  const project = join(remote.HOME, "it's an app");
  writeFiles(project, { 'notes.txt': '' });
  const ssh = background(process.execPath, [
    BIN,
    'ssh',
    'box',
    "~/it's an app",
    '-A',
    ...flags,
    '--remote-command',
    `${process.execPath} ${BIN}`,
  ]);
  const [loginUrl] = await once(createInterface({ input: ssh.stdout }), 'line');
  const page = await newWindow();
  await page.goto(loginUrl);
  await waitForText(page, 'notes.txt', '[role="tree"]');
  await press(page, 'Control+Backquote');
  await page.waitForSelector('.xterm-helper-textarea:focus');
  await page.keyboard.type(
    'echo started-$((1+1)); until [ -e go ]; do sleep 0.05; done; echo finished-$((2+2)); touch done\n',
  );
  await waitForText(page, 'started-2', '.xterm-rows');
  await click(page, 'treeitem', 'notes.txt');
  await page.locator('.monaco-editor .view-lines').click();
  await page.keyboard.type('before ');

  link.cut();
  await page.waitForSelector('[data-connection="reconnecting"]');
  await page.keyboard.type('during');
  writeFiles(project, { go: '' });
  await until(() => existsSync(join(project, 'done')));
  link.restore();

  await page.waitForSelector('[data-connection="connected"]');
  await press(page, 'Control+KeyS');
  await until(() => readFileSync(join(project, 'notes.txt'), 'utf8') === 'before during');
  await waitForText(page, 'finished-4', '.xterm-rows');
  await page.click('.xterm');
  await page.keyboard.type('ssh-add -l\n');
  await waitForText(page, 'user-key', '.xterm-rows');

  ssh.kill('SIGINT');
  await once(ssh, 'exit');
  const connection = await Connection.open(readInstance(remote.BERTH_HOME).socket);
  expect((await connection.call('project_list', {})).projects).toMatchObject([{ path: project }]);
  connection.close();
});
