import type { Cases, Stage } from '../stage.ts';

/** Usually 20 files in a folder that is moved or deleted, 10 files in a replacement and 20 things in the trash. */
export async function files(stage: Stage): Promise<Cases> {
  const { call, many, repeat, write, size } = stage;
  const filled = (turn: number, usual = 20): string => {
    many(usual, (index) => write(`work${turn}/file${index}.txt`, `old${turn} ${index}\n`.repeat(3)));
    return `work${turn}`;
  };
  const trash = (turn: number) =>
    call('workspace_delete', { paths: many(20, (index) => `work${turn}/file${index}.txt`) });
  filled(0);
  await trash(0);
  return {
    workspace_list: { depth: 4, limit: size(200) },
    workspace_find_files: { query: 'grp3mod17' },
    workspace_quick_open: { query: 'grp3mod17' },
    workspace_search: { query: 'compute(12' },
    workspace_download: { paths: ['packages'] },
    workspace_trash_list: {},
    workspace_replace: (turn) => ({ query: `old${turn} `, replacement: 'new ', path: filled(turn, 10) }),
    workspace_create: (turn) => ({ path: `made/file${turn}.txt` }),
    workspace_move: (turn) => ({ from: filled(turn), to: `moved${turn}` }),
    workspace_copy: (turn) => ({ from: filled(turn) }),
    workspace_delete: async (turn) => ({ paths: await repeat(2, async (index) => filled(turn * 100 + index, 1)) }),
    workspace_restore: async (turn) => ({
      trashId: (await call('workspace_delete', { paths: [filled(turn)] })).items[0]?.trashId ?? '',
    }),
    workspace_trash_empty: async (turn) => {
      await call('workspace_delete', { paths: [filled(turn)] });
      return {};
    },
    workspace_upload: (turn) => ({
      path: `upload${turn}.bin`,
      base64: Buffer.alloc(size(200_000), turn).toString('base64'),
    }),
  };
}
