import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BenchBerth } from '../bench/lib/index.ts';
import type { Outcome } from './task.ts';

const SCRIPT_LIMIT_MS = 20_000;
const SELECTORS =
  'const $ = (query) => document.querySelector(query), $$ = (query) => [...document.querySelectorAll(query)];';

export function outcomeOf({ call, env }: BenchBerth, projectId: string, folder: string): Outcome {
  return {
    file: (path) => (existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : ''),
    holds(script) {
      const args = ['--input-type=module', '--eval', `import assert from 'node:assert/strict'; ${script}`];
      return spawnSync(process.execPath, args, { cwd: folder, env, timeout: SCRIPT_LIMIT_MS }).status === 0;
    },
    async inPage(body) {
      const { processId } = await call('project_run', { projectId });
      const { url = '' } = (await call('process_wait', { processId })).process;
      const { tabId } = await call('browser_open', { url, projectId });
      // A page that lacks what the grader looks for has failed the task.
      const expression = `(async () => { ${SELECTORS} ${body} })().catch(() => null)`;
      return (await call('browser_evaluate', { tabId, expression })).value;
    },
  };
}
