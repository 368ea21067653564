import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';

/** Where the programs that Berth is measured against are installed, each on first need. */
export const PEERS_DIR = resolve(process.env.PEERS_DIR ?? join(homedir(), '.cache', 'berth-peers'));

function ensure(name: string, install: (run: (command: string, ...args: string[]) => void) => void): string {
  const path = join(PEERS_DIR, name);
  if (existsSync(path)) return path;
  console.error(`Installing ${name} into ${PEERS_DIR}…`);
  mkdirSync(PEERS_DIR, { recursive: true });
  install((command, ...args) => execaSync(command, args, { cwd: PEERS_DIR, stdout: 2, stderr: 2 }));
  return path;
}

/** Needs micromamba. */
export function codeServerFolder(): string {
  return ensure('code-server', (run) =>
    run('micromamba', 'create', '-y', '-p', './code-server', '-c', 'conda-forge', 'code-server=4.114.0'),
  );
}

/** The `node_modules` that holds Playwright MCP, Chrome DevTools MCP and agent-browser. */
export function browserPeersFolder(): string {
  return ensure('node_modules', (run) => {
    writeFileSync(join(PEERS_DIR, 'package.json'), '{"private":true}');
    run(
      'npm',
      'install',
      '--save-exact',
      '@playwright/mcp@0.0.88',
      'agent-browser@0.41.2',
      'chrome-devtools-mcp@1.17.0',
    );
    run('chmod', '-R', '+x', 'node_modules/agent-browser/bin');
  });
}

/** Python's documentation as Debian packages it: long real pages. */
export function pythonDocsFolder(): string {
  const docs = ensure('docs', (run) => {
    run('apt-get', 'download', 'python3.11-doc', 'libjs-jquery', 'libjs-underscore');
    for (const file of readdirSync(PEERS_DIR).filter((name) => name.endsWith('.deb'))) {
      run('dpkg', '-x', file, 'docs');
      rmSync(join(PEERS_DIR, file));
    }
  });
  return join(docs, 'usr/share/doc/python3.11/html');
}
