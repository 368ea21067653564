import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { execa } from 'execa';
import { termsOf } from '../../../server/features/knowledge/text/words.ts';
import { type BenchBerth, type Row, scratchFolder, startBerth } from '../../lib/index.ts';
import { CODEBASES } from './questions.ts';

const TOP = 5;

export async function indexed({ call, projectId }: BenchBerth, meanwhile: () => Promise<unknown>): Promise<void> {
  while ((await call('knowledge_status', { projectId })).state !== 'ready') await meanwhile();
}

/** What a person gets from ripgrep with the same words: the files that match most of them, then on most lines. */
async function byRipgrep(cwd: string, question: string): Promise<string[]> {
  const scores = new Map<string, number>();
  for (const term of termsOf(question)) {
    const args = ['--count', '--ignore-case', '--fixed-strings', term, '.'];
    for (const line of (await execa(rgPath, args, { cwd, reject: false, lines: true })).stdout) {
      const [path = '', count] = line.slice(2).split(':');
      scores.set(path, (scores.get(path) ?? 0) + 1e6 + Number(count));
    }
  }
  return [...scores].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0])).map(([path]) => path);
}

/** The share of questions for which an answering file is among the first five hits. */
export async function recallRows(): Promise<Row[]> {
  const rows: Row[] = [];
  const { EMBEDDING_URL: baseUrl, EMBEDDING_MODEL: model } = process.env;
  for (const [name, questions] of Object.entries(CODEBASES)) {
    const folder = scratchFolder();
    cpSync(join('node_modules', name, 'src'), folder, { recursive: true });
    const berth = await startBerth(folder);
    if (baseUrl && model) {
      await berth.call('model_provider_add', { name: 'bench', kind: 'openai-compatible', baseUrl });
      await berth.call('settings_set', { key: 'knowledge.embeddingModel', value: `bench/${model}` });
    }
    await indexed(berth, () => new Promise((resolve) => setTimeout(resolve, 100)));
    const found = { berth: 0, rg: 0 };
    for (const [query, ...answers] of questions) {
      if (!answers.every((path) => existsSync(join(folder, path)))) throw new Error(`${name} has no ${answers}.`);
      const isAmong = (paths: string[]): boolean => paths.slice(0, TOP).some((path) => answers.includes(path));
      const { hits, warning } = await berth.call('knowledge_search', { projectId: berth.projectId, query, limit: TOP });
      if (warning) throw new Error(warning);
      if (isAmong(hits.map(({ path }) => path))) found.berth++;
      if (isAmong(await byRipgrep(folder, query))) found.rg++;
    }
    await berth.stop();
    rows.push({
      measure: `Recall at ${TOP} in ${name}, ${questions.length} model-labelled questions, ${baseUrl && model ? model : 'words alone'}`,
      unit: '%',
      berth: (100 * found.berth) / questions.length,
      against: { name: 'rg', value: (100 * found.rg) / questions.length },
      target: { atLeast: 1 },
    });
  }
  return rows;
}
