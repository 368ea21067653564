import { scratchFolder } from '../../../lib/index.ts';
import { type Cases, type Stage, until } from '../stage.ts';
import { editThenStop } from './agents.ts';
import { change, makeRepository } from './git.ts';

const SERVER = `require('http').createServer((_, response) => response.end()).listen(process.env.PORT, '127.0.0.1',
  () => console.log('http://127.0.0.1:' + process.env.PORT))`;

export async function worktrees(stage: Stage): Promise<Cases> {
  const { call, folder } = stage;
  makeRepository(stage);
  const { path } = await call('git_worktree_create', { branch: 'work' });
  const changed = (turn: number): { worktree: string } => {
    change(stage, turn, path);
    return { worktree: 'work' };
  };
  const made: string[] = [];
  return {
    git_worktree_list: {},
    git_worktree_diff: changed,
    git_worktree_losses: changed,
    git_worktree_merge: (turn) => ({ ...changed(turn), message: 'Work' }),
    git_worktree_create: (turn) => ({ branch: made[made.push(`work${turn}`) - 1] ?? '' }),
    git_worktree_remove: async (turn) => ({
      worktree: made.pop() ?? (await call('git_worktree_create', { branch: `work${turn}` })).path,
    }),
    git_clone: () => ({ url: folder, path: scratchFolder() }),
  };
}

/** One attempt, which usually changes 2 files. */
export async function attempts(stage: Stage): Promise<Cases> {
  const { call, write, model } = stage;
  write('package.json', JSON.stringify({ scripts: { dev: 'node server.js', test: 'true' } }));
  write('server.js', SERVER);
  makeRepository(stage);
  await call('settings_set', { key: 'run.openPage', value: 'never' });
  model.otherwise = editThenStop(stage);
  const task = { text: 'Write notes', models: ['bench/scripted'], mode: 'auto' as const, wait: true };
  const run = async (): Promise<string> => (await call('agent_attempts_run', task)).attempts[0]?.agentId ?? '';
  const kept = { agentId: await run() };
  const spare = async (): Promise<string | undefined> =>
    (await call('attempt_list', {})).attempts.find(({ agentId }) => agentId !== kept.agentId)?.agentId;
  return {
    attempt_list: {},
    attempt_diff: kept,
    attempt_test: kept,
    attempt_start_app: kept,
    attempt_stop: kept,
    attempt_merge: () => {
      stage.git('clean', '--force', '-d');
      return kept;
    },
    agent_attempts_run: task,
    attempt_remove: async () => ({ agentIds: [await until(async () => (await spare()) ?? run())], force: true }),
  };
}
