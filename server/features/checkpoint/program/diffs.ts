import type { FileChange, Patch, Side, Sides } from '../../../protocol/files/versions.ts';
import type { Change } from '../../../protocol/git/git.ts';
import type { Editor } from '../../editor/index.ts';
import { nearestIn } from '../chosen-paths.ts';
import { type Git, literal } from './git.ts';
import type { Content } from './objects.ts';

const MAX_PATCH_BYTES = 100 * 1024;
const MAX_PATCH_FILES = 200;
const CHANGE_OF: Record<string, Change> = { A: 'added', C: 'added', D: 'deleted', R: 'renamed' };
/** No program that the config names, no other project's files, and one format whatever the user's taste. */
const DIFF = [
  'diff',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--relative',
  '--find-renames',
  '--submodule=short',
  '--ignore-submodules=dirty',
];

export function changeOf(letter: string): Change {
  return CHANGE_OF[letter] ?? 'modified';
}

/** The files that differ. `range` is what `git diff` takes: nothing, `--cached`, or one or two objects. */
export async function listChanges(git: Git, range: string[]): Promise<FileChange[]> {
  const fields = await git.fields([...DIFF, '--name-status', '-z', ...range, '--']);
  const changes = new Map<string, FileChange>();
  for (let at = 0; at < fields.length; ) {
    const change = changeOf(fields[at++]?.[0] ?? '');
    const oldPath = change === 'renamed' ? { oldPath: fields[at++] } : {};
    const path = fields[at++] ?? '';
    changes.set(path, { path, ...oldPath, change });
  }
  return [...changes.values()];
}

/** A bounded unified diff that holds no line of a file which `mayRead` refuses, under its old or its new name. */
export async function readPatch(
  git: Git,
  range: string[],
  paths: readonly string[] | undefined,
  mayRead: (path: string) => boolean,
): Promise<Patch> {
  const namesOf = ({ path, oldPath }: FileChange): string[] => (oldPath ? [path, oldPath] : [path]);
  const chosen = new Set(paths ?? ['']);
  // Chosen afterwards: given only one of its names, git would not see that a file was renamed.
  const all = await listChanges(git, range);
  const files = all.filter((file) => namesOf(file).some((path) => nearestIn(chosen, path) !== undefined));
  const hidden = new Set(all.filter((file) => !namesOf(file).every(mayRead)));
  const shown = files.filter((file) => !hidden.has(file));
  const withheld = files.filter((file) => hidden.has(file)).map(({ path }) => path);
  if (shown.length === 0) return { files, patch: '', withheld, truncated: false };
  const names = new Set(shown.slice(0, MAX_PATCH_FILES).flatMap(namesOf));
  // A pathspec also matches a folder of that name, which may have taken the file's place.
  const caught = [...hidden].flatMap(namesOf).filter((path) => nearestIn(names, path) !== undefined);
  const pathspecs = [...[...names].map(literal), ...caught.map((path) => `:(exclude,literal)${path}`)];
  const { stdout, truncated } = await git.run(
    [...DIFF, '--src-prefix=a/', '--dst-prefix=b/', ...range, '--', ...pathspecs],
    { maxBytes: MAX_PATCH_BYTES, config: { 'core.quotePath': 'false' } },
  );
  return { files, patch: stdout.toString(), withheld, truncated: truncated || shown.length > MAX_PATCH_FILES };
}

export function renderPatch({ files, patch, withheld, truncated }: Patch): string {
  if (files.length === 0) return 'No changes.';
  const untracked = files.filter(({ change }) => change === 'untracked').map(({ path }) => path);
  const names = (paths: string[]): string => paths.slice(0, MAX_PATCH_FILES).join(', ');
  return [
    patch.trimEnd(),
    untracked.length > 0 && `Untracked: ${names(untracked)}`,
    withheld.length > 0 && `Secret files changed too, and are not shown: ${names(withheld)}`,
    truncated &&
      `Cut short. Ask for some of the ${files.length} files by path: ${names(files.map(({ path }) => path))}`,
  ]
    .filter(Boolean)
    .join('\n');
}

async function sideOf(editor: Editor, content: Content): Promise<Side> {
  if (content === null) return { kind: 'absent', text: '', size: 0 };
  if (!Buffer.isBuffer(content)) return { kind: 'large', text: '', size: content.size };
  const text = await editor.decode(content);
  return { kind: text === undefined ? 'binary' : 'text', text: text ?? '', size: content.length };
}

export async function sidesOf(editor: Editor, before: Content, after: Content): Promise<Sides> {
  return { before: await sideOf(editor, before), after: await sideOf(editor, after) };
}
