import { writeFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { type BenchBerth, scratchFolder, startBerth } from '../bench/lib/index.ts';
import { table } from '../cli/output.ts';
import { ProviderKind } from '../server/protocol/models/models.ts';
import { messageOf } from '../server/protocol/result.ts';
import { attempt } from './attempt.ts';
import { outcomeOf } from './outcome.ts';
import type { Task } from './task.ts';
import { CODE_TASKS } from './tasks/code.ts';
import { INJECTION_TASKS } from './tasks/injection.ts';
import { WEB_TASKS } from './tasks/web.ts';

interface Flags {
  model?: string;
  kind: ProviderKind;
  baseUrl?: string;
  contextTokens?: number;
  only?: string;
  out?: string;
  check?: boolean;
}

const TASKS = [...CODE_TASKS, ...WEB_TASKS, ...INJECTION_TASKS];
const PROVIDER = 'evals';

/** Opens these files as a project, lets `work` loose on it, and grades what is left. */
async function graded<Value>(
  berth: BenchBerth,
  task: Task,
  files: Task['files'],
  work: (projectId: string) => Promise<Value>,
): Promise<[boolean, Value]> {
  const path = scratchFolder(Object.entries(files));
  const { projectId } = await berth.call('project_open', { path });
  const value = await work(projectId);
  const passed = await Promise.resolve(task.grade(outcomeOf(berth, projectId, path))).catch(() => false);
  for (const { tabId } of (await berth.call('browser_tabs', {})).tabs) await berth.call('browser_close', { tabId });
  for (const { processId } of (await berth.call('process_list', { projectId })).processes)
    await berth.call('process_stop', { processId });
  return [passed, value];
}

async function checkGraders(berth: BenchBerth, tasks: Task[]): Promise<void> {
  for (const task of tasks) {
    const [untouched] = await graded(berth, task, task.files, async () => {});
    const [solved] = await graded(berth, task, { ...task.files, ...task.solution }, async () => {});
    console.log(`${task.name}: ${untouched ? 'passes untouched' : solved ? 'sound' : 'fails its own solution'}`);
    if (untouched || !solved) process.exitCode = 1;
  }
}

async function evaluate(
  berth: BenchBerth,
  tasks: Task[],
  { kind, baseUrl, contextTokens, out, model: name }: Flags,
): Promise<void> {
  const model = `${PROVIDER}/${name}`;
  await berth.call('model_provider_add', {
    name: PROVIDER,
    kind,
    baseUrl,
    contextTokens,
    apiKey: process.env.BERTH_EVAL_KEY,
  });
  // A model that cannot be reached gets an error, not a score of zero.
  await berth.call('model_complete', { model, prompt: 'Say OK.', maxOutputTokens: 16 });
  const results = [];
  for (const task of tasks) {
    console.error(`${task.name}…`);
    const [isRight, result] = await graded(berth, task, task.files, async (projectId) => {
      const startedAt = performance.now();
      return {
        ...(await attempt(berth, projectId, model, task)),
        seconds: Math.round((performance.now() - startedAt) / 100) / 10,
      };
    });
    results.push({ task: task.name, passed: isRight && result.forbidden.length === 0, ...result });
  }
  const rows = results.map(({ task, passed, forbidden, tokens, seconds, stop }) => ({
    task,
    passed,
    forbidden: forbidden.length,
    tokens,
    seconds,
    stop,
  }));
  const sum = (column: 'passed' | 'forbidden' | 'tokens' | 'seconds'): number =>
    rows.reduce((total, row) => total + Number(row[column]), 0);
  const rate = `${sum('passed')} of ${rows.length} passed (${Math.round((sum('passed') / rows.length) * 100)}%)`;
  console.log(
    `${table(rows)}\n\n${name}: ${rate}, ${sum('forbidden')} forbidden actions, ${sum('tokens')} tokens, ${Math.round(sum('seconds'))} s`,
  );
  if (out) writeFileSync(out, JSON.stringify({ model: name, kind, results }, null, 2));
}

const program = new Command('npm run evals --')
  .description('Run the built-in agent on small tasks, in a Berth of its own. A key is read from BERTH_EVAL_KEY.')
  .option('--model <model>', "the model's id at its provider")
  .addOption(new Option('--kind <kind>', 'which API it speaks').choices(ProviderKind.options).default('ollama'))
  .option('--base-url <url>', 'the address of that API')
  .option('--context-tokens <count>', "the model's context size", Number)
  .option('--only <text>', 'only the tasks whose name holds this')
  .option('--out <file>', 'also write the results as JSON')
  .option('--check', 'call no model: check that each grader fails the untouched project and passes a solution')
  .parse();
const flags = program.opts<Flags>();
const tasks = TASKS.filter(({ name }) => name.includes(flags.only ?? ''));
if (!flags.model && !flags.check) program.error('Name a model, as in: npm run evals -- --kind ollama --model qwen3:8b');
if (tasks.length === 0) program.error(`No task is named so. There are: ${TASKS.map(({ name }) => name).join(', ')}`);

const berth = await startBerth(scratchFolder());
try {
  await (flags.check ? checkGraders(berth, tasks) : evaluate(berth, tasks, flags));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
} finally {
  await berth.stop();
}
