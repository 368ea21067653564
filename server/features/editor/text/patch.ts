import { applyPatch, parsePatch, type StructuredPatch } from 'diff';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import { keepEndings, toLf } from './line-endings.ts';

/** What a diff does to one file. `from` is null for a new file, and `to` for a deleted one. */
export interface FilePatch {
  from: string | null;
  to: string | null;
  isCopy: boolean;
  isExecutable: boolean;
  /** The diff spells out CRs, so the line endings that `apply` gives are meant as they are. */
  hasOwnEndings: boolean;
  /** The diff takes a byte order mark away. */
  dropsMark: boolean;
  apply(text: string): string;
}

const BOM = '\ufeff';
const PLAIN_MODE = /^100\d{3}$/;

const invalid = (reason: string): ToolError =>
  new ToolError('VALIDATION_ERROR', `${reason} Give a unified diff, as \`git diff\` prints it.`);

function mapLines(patch: StructuredPatch, change: (line: string) => string[]): StructuredPatch {
  return { ...patch, hunks: patch.hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.flatMap(change) })) };
}

/** Decoded text has no byte order mark, and a diff of a first line has it after the sign. */
function withoutMark(patch: StructuredPatch): { plain: StructuredPatch; hadMark: boolean; hasMark: boolean } {
  const [first, ...rest] = patch.hunks;
  if (!first || first.oldStart > 1) return { plain: patch, hadMark: false, hasMark: false };
  const [before = -1, after = -1] = [/^[- ]/, /^[+ ]/].map((side) => first.lines.findIndex((line) => side.test(line)));
  const isMarked = (index: number): boolean => first.lines[index]?.[1] === BOM;
  const lines = first.lines.map((line, index) =>
    (index === before || index === after) && isMarked(index) ? line.replace(BOM, '') : line,
  );
  return {
    plain: { ...patch, hunks: [{ ...first, lines }, ...rest] },
    hadMark: isMarked(before),
    hasMark: isMarked(after),
  };
}

/** Byte for byte where the diff fits so, and otherwise whatever the line endings, which then stay the file's own. */
function applyExactly(path: string, original: string, patch: StructuredPatch): string {
  const exact = applyPatch(original, patch, { autoConvertLineEndings: false });
  if (exact !== false) return exact;
  const inLf = mapLines(patch, (line) =>
    toLf(line.slice(1).replace(/\r$/, ''))
      .split('\n')
      .map((each) => line.charAt(0) + each),
  );
  return keepEndings(applyInLf(path, original, inLf), original);
}

function applyInLf(path: string, original: string, patch: StructuredPatch): string {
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
  if (![patch.oldMode, patch.newMode].every((mode) => mode === undefined || PLAIN_MODE.test(mode)))
    throw new ToolError('VALIDATION_ERROR', 'The diff adds or removes a link or a submodule. Use `git apply` for it.');
  const oldName = patch.isCreate || oldFileName === '/dev/null' ? null : oldFileName;
  const newName = patch.isDelete || newFileName === '/dev/null' ? null : newFileName;
  const isPrefixed = (oldName?.startsWith('a/') ?? true) && (newName?.startsWith('b/') ?? true);
  const [from = null, to = null] = [oldName, newName].map((name) => (name && isPrefixed ? name.slice(2) : name));
  const path = to ?? from;
  if (path === null) throw invalid('The diff names /dev/null on both sides.');
  if (from === to && patch.hunks.length === 0) throw invalid(`The diff has no hunk for ${path}.`);
  // Only git's headers move a file: `diff -u x.orig x` names two files and means the second.
  const source = from !== null && !patch.isRename && !patch.isCopy ? path : from;
  const { plain, hadMark, hasMark } = withoutMark(patch);
  const hasOwnEndings = patch.hunks.some(({ lines }) => lines.some((line) => line.includes('\r')));
  const apply = hasOwnEndings ? applyExactly : applyInLf;
  return {
    from: source,
    to,
    isCopy: patch.isCopy === true,
    isExecutable: patch.newMode === '100755',
    hasOwnEndings,
    dropsMark: hadMark && !hasMark,
    apply: (text) => (hasMark && !hadMark ? BOM : '') + apply(source ?? path, text, plain),
  };
}

export function parseUnifiedDiff(diff: string): FilePatch[] {
  let patches: StructuredPatch[];
  try {
    // A CR after a header shows that the diff itself was saved with CRs, which then say nothing about the files.
    const text = diff.replace(/^\ufeff/, '');
    patches = parsePatch(/^(?:diff --git|---|\+\+\+) .*(\r?)/m.exec(text)?.[1] ? toLf(text) : text);
  } catch (error) {
    throw invalid(`The diff cannot be read: ${messageOf(error).slice(0, 200)}.`);
  }
  if (patches.length === 0) throw invalid('The diff is empty.');
  return patches.map(filePatchOf);
}
