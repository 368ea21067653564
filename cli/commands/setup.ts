import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { quoteForShell } from '../../server/protocol/processes/shell.ts';
import { ToolError } from '../../server/protocol/result.ts';
import { linkTo } from '../launch.ts';
import { connectOrStart, withServer } from '../server.ts';

const MARK = 'Written by berth setup.';
const isWindows = process.platform === 'win32';

function usualFolder(): string {
  return isWindows ? join(homedir(), 'AppData/Local/Microsoft/WindowsApps') : join(homedir(), '.local/bin');
}

/** It names this Node and this Berth, so it works where no Node is installed. */
function launcher(): string {
  const words = [process.execPath, __filename];
  if (isWindows) return `@rem ${MARK}\r\n@${words.map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ')} %*\r\n`;
  return `#!/bin/sh\n# ${MARK}\nexec ${words.map(quoteForShell).join(' ')} "$@"\n`;
}

/** The file that the user's shell reads as it starts, and the line there that puts `folder` on PATH. */
function shellSetting(folder: string): { file: string; line: string } {
  const { SHELL = '', ZDOTDIR, XDG_CONFIG_HOME } = process.env;
  const [shell, quoted, home] = [basename(SHELL), quoteForShell(folder), homedir()];
  if (shell === 'fish') {
    const file = join(XDG_CONFIG_HOME || join(home, '.config'), 'fish/conf.d/berth.fish');
    return { file, line: `fish_add_path --path --append ${quoted}` };
  }
  const line = `export PATH="$PATH":${quoted}`;
  if (shell === 'zsh') return { file: join(ZDOTDIR || home, '.zshrc'), line };
  if (shell === 'bash' && process.platform !== 'darwin') return { file: join(home, '.bashrc'), line };
  // A login bash reads only the first of these that exists.
  const isRead = shell === 'bash' && existsSync(join(home, '.bash_profile'));
  return { file: join(home, isRead ? '.bash_profile' : '.profile'), line };
}

function putOnPath(folder: string): string {
  if (process.env.PATH?.split(delimiter).some((each) => resolve(each) === folder)) return '';
  if (isWindows) return ` Add ${folder} to your PATH.`;
  const { file, line } = shellSetting(folder);
  if (!existsSync(file) || !readFileSync(file, 'utf8').includes(line)) {
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, `\n# ${MARK}\n${line}\n`);
  }
  return ` ${file} puts it on PATH: open a new terminal.`;
}

function setup({ dir = usualFolder(), remove }: { dir?: string; remove?: boolean }): string {
  const file = resolve(dir, isWindows ? 'berth.cmd' : 'berth');
  const found = lstatSync(file, { throwIfNoEntry: false });
  if (found && !(found.isFile() && readFileSync(file, 'utf8').includes(MARK)))
    throw new ToolError('CONFLICT', `${file} is not Berth's launcher. Move it, or choose another folder with --dir.`);
  rmSync(file, { force: true });
  if (remove) return found ? `Removed ${file}.` : `There is no launcher at ${file}.`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, launcher(), { mode: 0o755 });
  return `Installed ${file}.${putOnPath(dirname(file))}`;
}

export function addSetupCommands(program: Command): void {
  program
    .command('setup')
    .description('Put a berth command on PATH that runs this copy of Berth')
    .option('--dir <folder>', 'where to put it (default: ~/.local/bin)')
    .option('--remove', 'delete it')
    .action((flags) => console.log(setup(flags)));

  // For the desktop app. Unlike `open`, it opens no folder unless it is given one.
  program
    .command('desktop-link [path]', { hidden: true })
    .action(async (path?: string) => console.log(await withServer((server) => linkTo(server, path), connectOrStart)));
}
