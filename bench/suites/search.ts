// Text search in 50,000 files, against the same ripgrep run bare.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import { ROUNDS, type Row, race, type Suite, scratchFolder, sourceFiles, startBerth } from '../lib/index.ts';

const QUERIES = [
  ['one match', 'value31337x7', false],
  ['a regular expression', 'value4\\d{2}77x1\\b', true],
  ['8,000 matches', 'compute(12', false],
] as const;

export const run: Suite = async () => {
  const cwd = scratchFolder(sourceFiles(50_000));
  const { call, projectId } = await startBerth(cwd);
  const rows: Row[] = [];
  for (const [name, query, regex] of QUERIES) {
    const args = ['--line-number', '--ignore-case', ...(regex ? [] : ['--fixed-strings']), query, '.'];
    const { berth, rg } = await race(
      {
        berth: () => call('workspace_search', { projectId, query, regex, limit: 20_000 }),
        rg: () => promisify(execFile)(rgPath, args, { cwd, maxBuffer: 1 << 28 }),
      },
      ROUNDS * 2,
    );
    rows.push({
      measure: `Search of 50,000 files, ${name}`,
      unit: 'ms',
      berth,
      against: { name: 'rg', value: rg },
      target: { atMost: 1.3 },
    });
  }
  return rows;
};
