import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { unescape as decode } from 'node:querystring';
import { parseEnv } from 'node:util';
import type { ToolContext } from '../../core/index.ts';
import { isDelegate } from '../../protocol/caller.ts';
import type { ProcessInfo } from '../../protocol/processes/process.ts';
import type { Projects } from '../project/index.ts';

const ENV_FILE = /^\.env(\.|$)|\.env$|^\.dev\.vars/i;
const SECRET_NAME = /key|token|secret|pass|pwd|salt|credential|private|auth|dsn|webhook/i;
/** As it is written. `URL` would escape some of its characters, and refuses an address of several hosts. */
const ADDRESS_PASSWORD = /^[\w+.:-]+:\/\/[^\s:/]*:(?!\d+\/)(\S+)@/;
/** A shorter value is as likely to be an ordinary word of the log. */
const MIN_CHARACTERS = 6;
const MAX_FILE_BYTES = 1024 * 1024;
/** One script often starts all of a monorepo's packages, such as `apps/shop/api`. */
const PACKAGE_DEPTH = 3;
const HOLDS_NO_PACKAGE = /^(\..*|node_modules|vendor|venv|target|dist|build|out)$/;

async function envFilesIn(folder: string, depth: number): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const inner = entries.filter((each) => depth > 0 && each.isDirectory() && !HOLDS_NO_PACKAGE.test(each.name));
  const below = await Promise.all(inner.map(({ name }) => envFilesIn(join(folder, name), depth - 1)));
  return [...entries.filter(({ name }) => ENV_FILE.test(name)).map(({ name }) => join(folder, name)), ...below.flat()];
}

/** What must not be shown of a variable. A port or a mode is no secret, and neither is an address with no password. */
function secretsOf([name, value = '']: [string, string | undefined]): string[] {
  const password = ADDRESS_PASSWORD.exec(value)?.[1];
  if (password) return [password, decode(password), URL.parse(value)?.password ?? ''];
  const isLocalAddress = /^(localhost|127\.0\.0\.1)$/.test(URL.parse(value)?.hostname ?? '');
  return SECRET_NAME.test(name) && !isLocalAddress ? value.split(/\r?\n/) : [];
}

/**
 * A dev server prints its configuration, and its errors quote the files that they are about. This gives a function that
 * takes out of its lines the secrets of those `.env` files, in its folder or the project's packages, that the caller may not read.
 */
export async function envMask(
  projects: Projects,
  { projectId, kind, folder }: ProcessInfo,
  { mayRead, caller }: ToolContext,
): Promise<(lines: string[]) => string[]> {
  const root = projects.get(projectId).path;
  const read = async (file: string): Promise<string[]> => {
    const { absolute, path } = await projects.resolve(projectId, file, { followLast: false });
    const stats = await stat(absolute);
    if (mayRead(path) || !stats.isFile() || stats.size > MAX_FILE_BYTES) return [];
    return Object.entries(parseEnv(await readFile(absolute, 'utf8'))).flatMap(secretsOf);
  };
  const secrets: string[] = [];
  const starts = kind === 'run' && isDelegate(caller) ? [...new Set([root, folder ?? root])] : [];
  const files = await Promise.all(starts.map((each) => envFilesIn(each, PACKAGE_DEPTH)));
  for (const file of new Set(files.flat())) secrets.push(...(await read(file).catch(() => [])));
  const longestFirst = secrets.filter(({ length }) => length >= MIN_CHARACTERS).sort((a, b) => b.length - a.length);
  const mask = (line: string): string => longestFirst.reduce((text, each) => text.replaceAll(each, '[hidden]'), line);
  return (lines) => (longestFirst.length > 0 ? lines.map(mask) : lines);
}

/** A process as this caller may see it. One that crashed carries the end of its log. */
export async function masked(projects: Projects, info: ProcessInfo, context: ToolContext): Promise<ProcessInfo> {
  return info.lastLines ? { ...info, lastLines: (await envMask(projects, info, context))(info.lastLines) } : info;
}
