import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { APP } from '../server/features/process/testing/fixtures.ts';
import { openRepository } from '../server/testing/git.ts';
import { scratchFolder, startBerth, type TestBerth, until, writeFiles } from '../server/testing/index.ts';
import { follow, openCalls } from './testing/clients.ts';
import { loggedErrors } from './testing/log.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

test.each(['renamed', 'removed'])(
  'when an open folder is %s, tools say so, none makes it again, and unsaved text waits for its return',
  async (fault) => {
    const { projectId, repository } = await openRepository(berth, { ...APP, 'a.txt': 'one\n', 'old.txt': '' });
    const root = repository.path;
    const path = 'a.txt';
    const window = await openCalls(berth);
    for (const topic of ['treeUpdates', 'gitStates']) follow(window, topic, projectId);
    const statusBecomes = (status: string) =>
      until(async () =>
        (await berth.call('app_state', { name: 'watchStates' })).items.some(
          (state) => state.projectId === projectId && state.status === status,
        ),
      );
    await statusBecomes('live');
    const { checkpointId } = await berth.call('checkpoint_create', { projectId });
    const [{ trashId }] = (await berth.call('workspace_delete', { projectId, paths: ['old.txt'] })).items;
    await berth.call('draft_write', { projectId, path, text: 'typed\n' });

    const elsewhere = join(scratchFolder(), 'moved');
    if (fault === 'renamed') renameSync(root, elsewhere);
    else rmSync(root, { recursive: true });
    await statusBecomes('missing');

    const calls = {
      workspace_read_file: { path: 'server.js' },
      workspace_write_file: { path: 'src/new.txt', text: 'new' },
      workspace_create: { path: 'folder', kind: 'folder' },
      workspace_upload: { path: 'upload.txt', base64: 'AAAA' },
      workspace_restore: { trashId },
      workspace_list: {},
      workspace_search: { query: 'one' },
      workspace_diagnostics: {},
      draft_save: { path },
      document_export: { path: 'out.docx', markdown: 'Hello' },
      git_status: {},
      git_init: {},
      git_stage: {},
      checkpoint_create: {},
      checkpoint_restore: { checkpointId, projectId: undefined },
      shell_run: { command: 'true' },
      terminal_create: {},
      project_run: {},
    };
    const unclear = [];
    for (const [name, args] of Object.entries(calls)) {
      const { error } = await berth.attempt(name, { projectId, ...args });
      const isRemade = existsSync(root);
      const saysWhy = new RegExp(`${root} (was moved or removed|no longer exists)`).test(error?.message);
      if (isRemade || !saysWhy) unclear.push([name, error, isRemade]);
      rmSync(root, { recursive: true, force: true });
    }
    expect(unclear).toEqual([]);
    await berth.call('draft_write', { projectId, path, text: 'typed on\n' });

    if (fault === 'renamed') renameSync(elsewhere, root);
    else {
      mkdirSync(root);
      writeFiles(root, { [path]: 'one\n' });
    }
    await berth.call('draft_save', { projectId, path });
    expect(readFileSync(join(root, path), 'utf8')).toBe('typed on\n');
    await statusBecomes('live');
    expect(loggedErrors(berth)).toEqual([]);
  },
);
