import { ENCODINGS, type Encoding, type LineEnding } from '@protocol/files/editor.ts';
import type { ConflictChoice } from '@protocol/files/editor-conflicts.ts';
import { baseName, parentOf } from '@protocol/files/paths.ts';
import { call, readCollection } from '@/_client/index.ts';
import { choose, confirm, quickPick, toast, tryTo } from '@/_ui/index.ts';
import type { CodeEditor, ProjectFile } from './monaco/api.ts';
import { openFile } from './open.ts';
import { whenSent } from './sync/files.ts';
import { readSetting } from './sync/model.ts';

/** Runs a tool once the server has all that was typed. Resolves to whether it worked; a failure is shown. */
async function act(what: string, file: ProjectFile, work: () => Promise<unknown>): Promise<boolean> {
  const isDone = await tryTo(`${what} ${baseName(file.path)}`, () =>
    whenSent(file)
      .then(work)
      .then(() => true),
  );
  return isDone ?? false;
}

export async function save(
  file: ProjectFile,
  conversion: { encoding?: Encoding; eol?: LineEnding } = {},
): Promise<boolean> {
  // Text that does not parse is saved all the same.
  if (readSetting('editor.formatOnSave')) await act('format', file, () => call('draft_format', file));
  return act('save', file, () => call('draft_save', { ...file, ...conversion }));
}

export async function saveAll(projectId: string): Promise<void> {
  await whenSent();
  for (const { path } of (await call('draft_list', { projectId })).drafts) await save({ projectId, path });
}

export function discard(file: ProjectFile): Promise<boolean> {
  return act('revert', file, () => call('draft_discard', file));
}

export async function revert(file: ProjectFile): Promise<void> {
  const title = `Discard your changes to ${baseName(file.path)}?`;
  if (
    await confirm({
      title,
      description: 'Undo brings them back while the file is open.',
      confirmLabel: 'Discard',
      isDanger: true,
    })
  )
    await discard(file);
}

export async function confirmClose(file: ProjectFile): Promise<boolean> {
  const choice = await choose({
    title: `Save your changes to ${baseName(file.path)}?`,
    description: 'A draft that you keep is there when you open the file again.',
    choices: [
      { value: 'discard', label: 'Discard', variant: 'secondary' },
      { value: 'keep', label: 'Keep draft', variant: 'secondary' },
      { value: 'save', label: 'Save', variant: 'primary' },
    ],
  });
  return choice === 'save' ? save(file) : choice === 'discard' ? discard(file) : choice === 'keep';
}

/** With the project's Prettier, or else with whatever serves the file's language. */
export function format(file: ProjectFile, editor: CodeEditor | undefined): Promise<boolean> {
  return act('format', file, async () => {
    if ((await call('draft_format', file)).isFormatted) return;
    const fallback = editor?.getAction('editor.action.formatDocument');
    if (fallback?.isSupported()) await fallback.run();
    else
      toast(`Nothing formats ${baseName(file.path)}`, {
        description: 'The project has no Prettier, or it ignores this file.',
      });
  });
}

export function resolveConflict(file: ProjectFile, keep: ConflictChoice, line?: number): Promise<boolean> {
  return act('resolve the conflict in', file, () => call('draft_resolve', { ...file, keep, line }));
}

export function review(file: ProjectFile, decision: 'keep' | 'undo', line?: number): Promise<boolean> {
  return act(`${decision} the edit to`, file, () => call('workspace_review_edits', { ...file, decision, line }));
}

/** Resolves to whether the file was reopened or saved in the chosen encoding. */
export async function changeEncoding(file: ProjectFile, how: 'reopen' | 'save', current?: Encoding): Promise<boolean> {
  const encoding = await quickPick({
    placeholder: how === 'save' ? 'Save with encoding' : 'Reopen with encoding',
    items: Object.entries(ENCODINGS).map(([value, label]) => ({
      value: value as Encoding,
      label,
      hint: value === current ? 'Current' : undefined,
    })),
  });
  if (!encoding) return false;
  return how === 'save'
    ? save(file, { encoding })
    : act('reopen', file, () => call('workspace_reopen_file', { ...file, encoding }));
}

export async function pickUnsaved(projectId: string): Promise<void> {
  const drafts = [...(readCollection('drafts', projectId)?.values() ?? [])];
  const path = await quickPick({
    placeholder: 'Files with unsaved changes',
    emptyText: 'Everything is saved.',
    items: drafts.map(({ path, hasConflicts }) => ({
      value: path,
      label: baseName(path),
      detail: parentOf(path),
      hint: hasConflicts ? 'Conflict' : undefined,
    })),
  });
  if (path !== undefined) await openFile(path);
}
