import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../lib/index.ts';
import { type Cases, type Stage, serve, until } from '../stage.ts';

const LONG = 'long.txt';

/** Changes the usual 10 files, and gives their paths. */
export function change({ paths, size, folder }: Stage, turn: number, root = folder): string[] {
  const changed = paths.slice(0, size(10));
  for (const path of changed) appendFileSync(join(root, path), `// ${turn}\n`);
  return changed;
}

/** Commits the project, and then the usual 200 commits to one file, with 10 branches among them. */
export function makeRepository({ git, many, code, write, folder, berth }: Stage): void {
  write(LONG, code(300));
  git('init', '--quiet', '--initial-branch=main');
  git('-c', 'core.bigFileThreshold=1', 'add', '--all');
  git('commit', '--quiet', '--message=All');
  const lines: string[] = [];
  const commits = many(200, (index) => {
    lines[index % 200] = `Note ${index}\n`;
    const text = lines.join('');
    return `commit refs/heads/main
mark :${index + 1}
committer Bench <bench@example.com> ${Math.floor(Date.now() / 1000)} +0000
data <<END\nWrite note ${index}\nEND
${index === 0 ? 'from refs/heads/main^0\n' : ''}M 644 inline notes.txt
data ${text.length}\n${text}
${index % 20 ? '' : `reset refs/heads/topic${index}\nfrom :${index + 1}\n\n`}`;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: folder, env: berth.env, input: commits.join('') });
  git('reset', '--quiet', '--hard');
}

/** Usually 4 checkpoints, and 10 changed files. */
export async function checkpoints(stage: Stage): Promise<Cases> {
  const { call, repeat, paths, write } = stage;
  makeRepository(stage);
  const create = async (): Promise<{ checkpointId: string }> => ({
    checkpointId: (await call('checkpoint_create', {})).checkpointId,
  });
  await repeat(3, async (index) => {
    write('notes.txt', `${index}`);
    await create();
  });
  const earlier = await create();
  const changed = (turn: number): { checkpointId: string } => {
    change(stage, turn);
    return earlier;
  };
  return {
    checkpoint_list: {},
    checkpoint_create: (turn) => ({ label: `${change(stage, turn).length} files` }),
    checkpoint_diff: changed,
    checkpoint_compare: changed,
    checkpoint_read_sides: { ...earlier, path: paths[0] ?? '' },
    checkpoint_preview: changed,
    checkpoint_restore: changed,
    checkpoint_delete: create,
    checkpoint_clear: () => create().then(() => ({})),
  };
}

/** Usually 10 changed files, 10 hunks in a file of 300 lines, and 2 stashes. */
export async function git(stage: Stage): Promise<Cases> {
  const { call, many, write, code, git: run, afterwards, clients, size } = stage;
  makeRepository(stage);
  const remote = scratchFolder();
  run('clone', '--quiet', '--bare', '.', remote);
  run('remote', 'add', 'origin', remote);
  run('fetch', '--quiet');
  run('branch', '--set-upstream-to=origin/main');
  const guarded = await serve((_, response) => response.writeHead(401, { 'www-authenticate': 'Basic' }).end());
  const commit = (turn: number): void => {
    change(stage, turn);
    run('commit', '--quiet', '--all', `--message=Change ${turn}`);
  };
  /** Sets a call up in a clean working tree, and gives `args`. */
  const after =
    <const Given>(setUp: (turn: number) => unknown, args: Given) =>
    async (turn: number): Promise<Given> => {
      run('reset', '--quiet', '--hard');
      await setUp(turn);
      return args;
    };
  const edit = (turn: number): string[] => change(stage, turn);
  const branch = (turn: number): void => {
    run('switch', '--quiet', '--force-create', 'side');
    write(LONG, code(300, `theirs${turn}`));
    commit(turn);
    run('switch', '--quiet', 'main');
  };
  const conflict = async (turn: number): Promise<void> => {
    branch(turn);
    write(LONG, code(300, `ours${turn}`));
    run('commit', '--quiet', '--all', '--message=Ours');
    await call('git_merge', { ref: 'side' });
  };
  const stash = (turn: number): string => edit(turn) && run('stash', '--quiet');
  const behind = (turn: number): void => {
    commit(turn);
    run('push', '--quiet');
    run('reset', '--quiet', '--hard', 'HEAD~');
    run('update-ref', 'refs/remotes/origin/main', 'HEAD');
    afterwards.push(() => run('reset', '--quiet', '--hard', 'origin/main'));
  };
  const editLong = (turn: number): void => write(LONG, code(300, turn));
  const hunks = many(5, (index) => ({ oldStart: index * 60 + 1, oldLines: 1, newStart: index * 60 + 1, newLines: 1 }));
  const changed = edit(0);
  many(2, stash);
  commit(0);
  edit(1);
  return {
    git_status: {},
    git_refresh: {},
    git_diff: {},
    git_log: { limit: size(50) },
    git_show: { ref: 'HEAD' },
    git_blame: { path: 'notes.txt' },
    git_compare: { from: 'topic0', to: 'main' },
    git_read_sides: { path: LONG, from: 'HEAD', to: ':working' },
    git_branch_list: {},
    git_stash_list: {},
    git_stage: after(edit, { paths: changed }),
    git_unstage: after((turn) => run('add', ...edit(turn)), { paths: changed }),
    git_discard: after(edit, { paths: changed }),
    git_stage_hunks: after(editLong, { path: LONG, hunks }),
    git_unstage_hunks: after((turn) => [editLong(turn), run('add', LONG)], { path: LONG, hunks }),
    git_discard_hunks: after(editLong, { path: LONG, hunks }),
    git_commit: after((turn) => run('add', ...edit(turn)), { message: 'Change' }),
    git_branch_create: (turn) => ({ name: `new${turn}`, switchTo: false }),
    git_branch_delete: after(() => run('branch', 'passing'), { name: 'passing' }),
    git_switch: after((turn) => [branch(turn), afterwards.push(() => run('switch', 'main'))], { ref: 'side' }),
    git_merge: after(branch, { ref: 'side' }),
    git_resolve: after(conflict, { path: LONG, take: 'ours' }),
    git_continue: after((turn) => conflict(turn).then(() => call('git_resolve', { path: LONG, take: 'ours' })), {}),
    git_abort: after(conflict, {}),
    git_stash: after(edit, {}),
    git_stash_apply: after(stash, {}),
    git_stash_drop: after(stash, {}),
    git_push: after(commit, {}),
    git_fetch: after(behind, {}),
    git_pull: after(behind, {}),
    git_remote_add: (turn) => ({ name: `remote${turn}`, url: remote }),
    git_set_identity: (turn) => ({ name: `Bench ${turn}`, email: 'bench@example.com' }),
    git_prompt_answer: async (turn) => {
      clients.follow('gitPrompts');
      await call('git_remote_add', { name: `guarded${turn}`, url: guarded.replace('//', '//bench@') });
      const refused = call('git_fetch', { remote: `guarded${turn}` }).catch(() => {});
      afterwards.push(() => refused);
      const { promptId } = await until(async () => (await stage.pushed('gitPrompts'))[0]);
      return { promptId, answer: 'wrong' };
    },
    git_init: () => {
      rmSync(join(stage.folder, '.git'), { recursive: true });
      return {};
    },
  };
}
