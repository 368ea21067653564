import { applyPatch, parsePatch, type StructuredPatch } from 'diff';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import { toLf } from './line-endings.ts';

/** What a diff does to one file. `from` is null for a new file, and `to` for a deleted one. */
export interface FilePatch {
  from: string | null;
  to: string | null;
  isCopy: boolean;
  apply(text: string): string;
}

const invalid = (reason: string): ToolError =>
  new ToolError('VALIDATION_ERROR', `${reason} Give a unified diff, as \`git diff\` prints it.`);

function applyTo(path: string, original: string, patch: StructuredPatch): string {
  const text = toLf(original);
  const result = applyPatch(text, patch);
  if (result !== false) return result;
  const failing = patch.hunks.findIndex((hunk) => applyPatch(text, { ...patch, hunks: [hunk] }) === false);
  const which =
    failing < 0
      ? 'The hunks overlap or are out of order, and do'
      : `Hunk ${failing + 1} (at line ${patch.hunks[failing]?.oldStart}) does`;
  throw new ToolError(
    'CONFLICT',
    `${which} not match ${path}. Read the file again and redo the diff. Nothing was changed.`,
  );
}

function filePatchOf(patch: StructuredPatch): FilePatch {
  const { oldFileName, newFileName } = patch;
  if (!oldFileName || !newFileName) throw invalid('The diff has no "---" and "+++" lines that name a file.');
  if (patch.isBinary) throw invalid(`The change to ${newFileName} is binary.`);
  if (patch.oldMode && patch.newMode && patch.oldMode !== patch.newMode)
    throw invalid(`The diff changes the mode of ${newFileName}, which takes chmod.`);
  const oldName = patch.isCreate || oldFileName === '/dev/null' ? null : oldFileName;
  const newName = patch.isDelete || newFileName === '/dev/null' ? null : newFileName;
  const isPrefixed = (oldName?.startsWith('a/') ?? true) && (newName?.startsWith('b/') ?? true);
  const [from = null, to = null] = [oldName, newName].map((name) => (name && isPrefixed ? name.slice(2) : name));
  const path = to ?? from;
  if (path === null) throw invalid('The diff names /dev/null on both sides.');
  if (from === to && patch.hunks.length === 0) throw invalid(`The diff has no hunk for ${path}.`);
  // Only git's headers move a file: `diff -u x.orig x` names two files and means the second.
  const source = from !== null && !patch.isRename && !patch.isCopy ? path : from;
  return { from: source, to, isCopy: patch.isCopy === true, apply: (text) => applyTo(source ?? path, text, patch) };
}

export function parseUnifiedDiff(diff: string): FilePatch[] {
  let patches: StructuredPatch[];
  try {
    // Decoded text has no byte order mark, and a diff of a first line has it after the sign.
    patches = parsePatch(toLf(diff).replace(/^([-+ ]?)\ufeff/gm, '$1'));
  } catch (error) {
    throw invalid(`The diff cannot be read: ${messageOf(error).slice(0, 200)}.`);
  }
  if (patches.length === 0) throw invalid('The diff is empty.');
  return patches.map(filePatchOf);
}
