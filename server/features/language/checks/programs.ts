import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parentOf } from '../../../protocol/files/paths.ts';
import { pathWithin } from '../../project/index.ts';
import { MAX_DOCUMENT_CHARACTERS } from '../servers/documents.ts';
import type { Session } from '../servers/session.ts';
import type { Program } from '../servers/typescript.ts';

/** How many files that no tsconfig names are compiled together. */
const LOOSE_BATCH = 1000;
/** What a `reference` comment can name. */
const NAMEABLE = /^[^"\n\r\u2028\u2029]+\.[cm]?[jt]sx?$/;
/** The compiler loads a tsconfig of another name only when one of its files is opened. */
const LOADABLE = /[\\/][jt]sconfig\.json$/;
/** Their program holds the code that they test too, which should be checked by its own. */
const CHECKED_LAST = /\.(test|spec|config)\.\w+$/;

type Check = (paths: string[], program: string) => Promise<void>;

/** A tsconfig, and those that it refers to. */
async function withReferences(config: string, seen: Set<string>): Promise<string[]> {
  if (seen.has(config) || !statSync(config, { throwIfNoEntry: false })?.isFile()) return [];
  seen.add(config);
  const { parse } = await import('jsonc-parser');
  const references: unknown = parse(readFileSync(config, 'utf8'))?.references;
  const found: string[] = [];
  for (const reference of Array.isArray(references) ? references : []) {
    const path = resolve(dirname(config), String(reference?.path));
    found.push(...(await withReferences(path.endsWith('.json') ? path : join(path, 'tsconfig.json'), seen)));
  }
  return [config, ...found];
}

/** Finds the tsconfigs that may hold a folder's files, in the order in which the compiler tries them. */
function configFinder(root: string): (folder: string) => Promise<string[]> {
  const known = new Map<string, Promise<string[]>>();
  const look = async (folder: string): Promise<string[]> => {
    const own = ['tsconfig.json', 'jsconfig.json'].map((name) => join(root, folder, name)).find(existsSync);
    const above = folder === '' ? [] : await find(parentOf(folder));
    return own ? [...new Set([...(await withReferences(own, new Set())), ...above])] : above;
  };
  const find = (folder: string): Promise<string[]> => {
    const configs = known.get(folder) ?? look(folder);
    known.set(folder, configs);
    return configs;
  };
  return find;
}

/**
 * Hands `check` the files of one TypeScript program at a time. To open a file costs the compiler a search for its
 * tsconfig and often a new program, far more than to check it, so they stay unopened. A file that is not handed over
 * must be opened to be checked.
 */
export async function byProgram(
  session: Session,
  root: string,
  paths: readonly string[],
  signal: AbortSignal,
  check: Check,
): Promise<void> {
  const { tsserver, documents } = session;
  if (!tsserver) return;
  const configsOf = configFinder(root);
  /** Files by the tsconfigs that may hold them. */
  const groups = new Map<string, { all: string[]; configs: string[]; left: Set<string> }>();
  for (const path of paths.toSorted((a, b) => Number(CHECKED_LAST.test(a)) - Number(CHECKED_LAST.test(b)))) {
    const absolute = join(root, path);
    // The compiler would read a huge script as an empty one, and find it clean.
    if ((statSync(absolute, { throwIfNoEntry: false })?.size ?? Infinity) > MAX_DOCUMENT_CHARACTERS) continue;
    const all = await configsOf(parentOf(path));
    const configs = all.filter((each) => !LOADABLE.test(each) || pathWithin(dirname(each), absolute));
    const group = groups.get(configs.join()) ?? { all, configs, left: new Set() };
    groups.set(configs.join(), group);
    group.left.add(path);
  }

  const members = new Map<string, Set<string | undefined>>();
  const heldBy = ({ name, files }: Program, left: Iterable<string>): string[] => {
    const held = new Set(files.map((file) => pathWithin(root, resolve(file))));
    members.set(resolve(name), held);
    return [...left].filter((path) => held.has(path));
  };
  const mayHold = (config: string, left: Set<string>): boolean =>
    [...left].some((path) => members.get(config)?.has(path) ?? true);
  const take = async (program: Program, left: Set<string>): Promise<void> => {
    const held = heldBy(program, left);
    for (const path of held) left.delete(path);
    await check(held, program.name);
  };
  const loose: string[] = [];
  await documents.settle();
  for (const { all, configs, left } of groups.values()) {
    for (const config of configs) {
      // The nearest tsconfig has the first say, so one that cannot be loaded hands the rest to the compiler's search.
      if (!LOADABLE.test(config)) break;
      if (mayHold(config, left)) await take(await tsserver.load(config, signal), left);
    }
    // The rest are opened one by one, until one has no tsconfig and each tsconfig that may hold the others has been seen.
    for (const path of all.length > 0 ? left : []) {
      const program = await documents.using(path, ({ uri }) => tsserver.programOf(uri, signal)).catch(() => undefined);
      signal.throwIfAborted();
      if (program && all.includes(resolve(program.name))) await take(program, left);
      else if (program && !configs.some((config) => mayHold(config, left))) break;
    }
    for (const path of left) if (NAMEABLE.test(path)) loose.push(path);
  }

  // One open file that names them all brings them into the program of the files without a tsconfig, in one step.
  for (let from = 0; from < loose.length; from += LOOSE_BATCH) {
    const batch = loose.slice(from, from + LOOSE_BATCH);
    await documents.withScratch(batch.map((path) => `/// <reference path="./${path}" />\n`).join(''), async (uri) => {
      const program = await tsserver.programOf(uri, signal);
      await check(heldBy(program, batch), program.name);
    });
  }
}
