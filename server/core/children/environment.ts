import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { DELEGATE_TOKEN_VARIABLE } from '../../protocol/instance.ts';
import { quoteForShell } from '../../protocol/processes/shell.ts';
import type { Paths } from '../paths.ts';

/** What `npm start` and `npx` add. Left in, it points the user's own npm at Berth's folder and breaks nvm. */
const ADDED_BY_NPM = /^(npm_(?!config_(registry|(https?_)?proxy|cafile)$).*|INIT_CWD|NODE|COLOR)$/;
const NPM_PATH_ENTRY = /node_modules[\\/]\.bin$|node-gyp-bin$/;
/** These describe the terminal that Berth itself was started in. */
const OUTER_TERMINAL =
  /^(TMUX|TMUX_PANE|STY|WINDOW|WINDOWID|TERMCAP|COLUMNS|LINES|TERM_PROGRAM.*|TERM_SESSION_ID|OLDPWD)$/;
const PROVIDER_KEY =
  /API_?KEY|^(ANTHROPIC|CLAUDE|OPENAI|AZURE_OPENAI|AWS_BEARER|HF|HUGGING_?FACE|REPLICATE)_.*(TOKEN|KEY)/i;
const OWN_START = new Set([DELEGATE_TOKEN_VARIABLE, 'BERTH_SOCKET', 'BERTH_INSTALLING']);
const BERTH_TOKEN = /berth_\w*[0-9a-f]{48}/;

function without(env: NodeJS.ProcessEnv, isDropped: (name: string, value: string) => boolean): NodeJS.ProcessEnv {
  const kept = { ...env };
  for (const [name, value = ''] of Object.entries(env)) if (isDropped(name, value)) delete kept[name];
  return kept;
}

/** Writes a `berth` command that runs this very installation, and returns its folder. */
function installCommand(paths: Paths): string {
  const folder = paths.folder('bin');
  const command = [process.execPath, join(paths.install, 'dist', 'berth.cjs')].map(quoteForShell).join(' ');
  const isWindows = process.platform === 'win32';
  const file = join(folder, isWindows ? 'berth.cmd' : 'berth');
  const script = isWindows ? `@${command} %*\r\n` : `#!/bin/sh\nexec ${command} "$@"\n`;
  // Programs must still start when the disk is full.
  if (!existsSync(file) || readFileSync(file, 'utf8') !== script) writeFileSync(file, script, { mode: 0o700 });
  return folder;
}

/** The user's environment as it was before Berth was started, with `berth` on its PATH. */
export function userEnvironment(inherited: NodeJS.ProcessEnv, paths: Paths): NodeJS.ProcessEnv {
  const isFromNpm = 'npm_execpath' in inherited || 'npm_lifecycle_event' in inherited;
  const env = without(
    inherited,
    (name) =>
      OWN_START.has(name) || name === 'Path' || OUTER_TERMINAL.test(name) || (isFromNpm && ADDED_BY_NPM.test(name)),
  );
  const entries = (inherited.PATH ?? inherited.Path)?.split(delimiter) ?? [];
  const kept = entries.filter((entry) => !(isFromNpm && NPM_PATH_ENTRY.test(entry)));
  return { ...env, PATH: [installCommand(paths), ...kept].join(delimiter), BERTH_HOME: paths.home };
}

export function withoutKeys(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return without(env, (name, value) => PROVIDER_KEY.test(name) || BERTH_TOKEN.test(value));
}
