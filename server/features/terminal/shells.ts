import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { basename, join } from 'node:path';
import which from 'which';
import { type Core, writeAtomic } from '../../core/index.ts';
import { type Caller, isDelegate } from '../../protocol/caller.ts';
import { ToolError } from '../../protocol/result.ts';

export interface ShellLaunch {
  file: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/**
 * Debian's /etc/profile replaces PATH, which would lose `berth` and the Node that started it. A bash in POSIX mode
 * reads only the file named by ENV, so this one reads the usual login files and then adds what they dropped.
 */
const BASH_START = `set +o posix
shopt -u inherit_errexit 2>/dev/null
unset ENV
[ "$HISTFILE" = "$HOME/.sh_history" ] && HISTFILE=$HOME/.bash_history
IFS=: read -ra __berth_path <<<"$PATH"
[ -r /etc/profile ] && . /etc/profile
for __berth_entry in "\${__berth_path[@]}"; do
  [[ :$PATH: == *:"$__berth_entry":* ]] || __berth_lost+=$__berth_entry:
done
PATH=$__berth_lost$PATH
for __berth_entry in ~/.bash_profile ~/.bash_login ~/.profile; do
  [ -r "$__berth_entry" ] && { . "$__berth_entry"; break; }
done
unset __berth_path __berth_entry __berth_lost
`;

function isRunnable(file: string): boolean {
  return which.sync(file, { nothrow: true }) !== null;
}

function loginShell(): string {
  if (process.platform === 'win32') return 'powershell.exe';
  const named = process.env.SHELL || userInfo().shell;
  return named && !/nologin$|false$/.test(named) && isRunnable(named) ? named : '/bin/sh';
}

/** The shell for a terminal. `chosen` is the user's setting, empty for their login shell. */
export async function shellFor(
  core: Core,
  caller: Caller | undefined,
  chosen: string,
  extra: Record<string, string>,
): Promise<ShellLaunch> {
  const base = core.children.environment(caller);
  const language = base.LANG || (process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8');
  const env = { ...base, LANG: language, COLORTERM: 'truecolor', TERM_PROGRAM: 'berth', ...extra };
  if (process.platform === 'win32') return { file: chosen || loginShell(), args: [], env };
  // The user's start-up files would give back the keys that a delegate's environment leaves out.
  if (caller && isDelegate(caller)) {
    const bare = { ...env, ENV: '', HISTFILE: '/dev/null' };
    return existsSync('/bin/bash')
      ? { file: '/bin/bash', args: ['--norc'], env: bare }
      : { file: '/bin/sh', args: [], env: bare };
  }
  if (chosen && !isRunnable(chosen)) {
    throw new ToolError('NOT_FOUND', `The shell ${chosen} cannot be run. Change the setting terminal.shell.`);
  }
  const file = chosen || loginShell();
  if (process.platform !== 'linux' || basename(file) !== 'bash') return { file, args: ['-l'], env };
  const startFile = join(core.paths.folder('shell'), 'start.bash');
  // Another terminal may be reading it at this moment.
  if ((await readFile(startFile, 'utf8').catch(() => '')) !== BASH_START) await writeAtomic(startFile, BASH_START);
  return { file, args: ['--posix', '-l'], env: { ...env, ENV: startFile } };
}
