import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { ToolError } from '../server/protocol/result.ts';
import type { Connection } from './connection.ts';

export interface Target {
  path: string;
  line?: number | undefined;
  column?: number | undefined;
}

/** Reads `path`, `path:line` or `path:line:column`. A file whose own name ends so is taken as it is. */
export function parseTarget(text: string): Target {
  const [, path = text, line, column] = (!existsSync(text) && /^(.+?):(\d+)(?::(\d+))?:?$/.exec(text)) || [];
  return {
    path: resolve(path.replace(/^~(?=$|\/)/, homedir())),
    line: line ? Number(line) : undefined,
    column: column ? Number(column) : undefined,
  };
}

function repositoryHolding(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryHolding(dirname(folder));
}

/** Opens the project that a file belongs to: one that is open, else its repository, else its folder. */
export async function openProjectOf(
  connection: Connection,
  file: string,
): Promise<{ projectId: string; spaceId: string }> {
  const folder = dirname(file);
  const { projectId } = await connection.call('project_find', { path: folder });
  const known = (await connection.call('project_list', {})).projects.find((project) => project.projectId === projectId);
  return connection.call('project_open', { path: known?.path ?? repositoryHolding(folder) ?? folder });
}

/** Opens a folder or shows a file, and returns a link that signs a browser in there. */
export async function linkTo(connection: Connection, text: string | undefined): Promise<string> {
  let spaceId: string | undefined;
  if (text !== undefined) {
    const { path, line, column } = parseTarget(text);
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) throw new ToolError('NOT_FOUND', `There is no file or folder at ${path}.`);
    const opened = found.isDirectory()
      ? await connection.call('project_open', { path })
      : await openProjectOf(connection, path);
    if (!found.isDirectory())
      await connection.call('workspace_show_file', { projectId: opened.projectId, path, line, column });
    spaceId = opened.spaceId;
  }
  return (await connection.call('login_create', { spaceId })).loginUrl;
}

/** Opens the user's browser, where there is a screen to open it on. */
export async function openInBrowser(url: string): Promise<void> {
  const { DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME, SSH_CONNECTION, BROWSER, TERM_PROGRAM } = process.env;
  const hasScreen = process.platform === 'linux' ? DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME : !SSH_CONNECTION;
  // In one of Berth's own terminals, the user is already looking at the workbench.
  if (!hasScreen || BROWSER === 'none' || TERM_PROGRAM?.toLowerCase() === 'berth') return;
  const { default: open } = await import('open');
  await open(url).catch(() => console.error('No browser could be opened. Open the link yourself.'));
}
