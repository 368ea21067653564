import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createPatch } from 'diff';
import { type Cases, type Stage, until } from '../stage.ts';

/** Usually a file of 300 lines with 10 of them changed, 5 drafts and 100 writes in the history. */
export async function editor(stage: Stage): Promise<Cases> {
  const { call, mine, repeat, many, paths, folder, write, berth } = stage;
  const code = (mark?: unknown): string => stage.code(300, mark);
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('node_modules/prettier'), join(folder, 'node_modules/prettier'));
  await repeat(100, (index) => call('workspace_write_file', { path: `notes/${index % 50}.txt`, text: `${index}\n` }));
  await repeat(5, (index) => call('draft_write', { path: paths[index] ?? '', text: code() }));
  // Text files, so that an agent's edit waits for no language server: that area measures it.
  const fresh = async (turn: number, kind = 'txt'): Promise<{ path: string }> => {
    const path = `src/file${turn}.${kind}`;
    write(path, code());
    await mine('workspace_read_file', { path });
    return { path };
  };
  const drafted = async (turn: number, kind?: string): Promise<{ path: string }> => {
    const file = await fresh(turn, kind);
    await call('draft_write', { ...file, text: code(' typed') });
    return file;
  };
  const written = async (turn: number): Promise<{ path: string; groupId: string; entryId: number }> => {
    const { path } = await fresh(turn);
    await call('workspace_write_file', { path, text: code(turn) });
    const { groupId = '', entryId = 0 } = (await call('history_list', { path })).entries[0] ?? {};
    return { path, groupId, entryId };
  };
  const { path, entryId } = await written(0);
  const { projectId } = berth;
  return {
    workspace_read_file: { path },
    workspace_write_file: async (turn) => ({ ...(await fresh(turn)), text: code(turn) }),
    workspace_edit_file: async (turn) => ({
      ...(await fresh(turn)),
      edits: many(3, (index) => ({ oldText: `line${index * 90} =`, newText: `edited${index} =` })),
    }),
    workspace_apply_patch: async (turn) => ({ patch: createPatch((await fresh(turn)).path, code(), code(turn)) }),
    workspace_format_file: (turn) => fresh(turn, 'ts'),
    workspace_reopen_file: (turn) => ({ path, encoding: turn % 2 ? 'windows-1252' : 'utf-8' }),
    workspace_review_edits: async (turn) => {
      stage.isDelegate = true;
      const file = await fresh(turn);
      await mine('workspace_write_file', { ...file, text: code(turn) });
      return { ...file, decision: 'undo' };
    },
    workspace_show_file: (turn) => fresh(turn),
    draft_list: {},
    draft_read: await drafted(-1),
    draft_write: (turn) => ({ path, text: code(turn) }),
    draft_save: (turn) => drafted(turn),
    draft_discard: (turn) => drafted(turn),
    draft_format: (turn) => drafted(turn, 'ts'),
    draft_resolve: async (turn) => {
      const file = await drafted(turn);
      await call('workspace_write_file', { ...file, text: code(' saved') });
      await until(async () => (await call('draft_read', file)).hasConflicts);
      return { ...file, keep: 'mine' };
    },
    history_list: { projectId },
    history_read: { entryId },
    history_diff: { entryId },
    history_undo: async (turn) => ({ groupId: (await written(turn)).groupId }),
    history_restore: async (turn) => ({ entryId: (await written(turn)).entryId, to: 'before' }),
    editor_attach: {},
    editor_share_media: {},
  };
}
