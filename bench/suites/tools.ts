// Every tool through each interface, on a usual input and on one ten times its size.
// AREAS=git,editor runs some areas, TOOLS is a pattern for the tools' names, and THROUGH=UI,MCP leaves interfaces out.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf } from '../../server/protocol/result.ts';
import { cleanUp, type Suite } from '../lib/index.ts';
import { AREAS, EXCUSED } from './tools/areas.ts';
import { CATALOGUE } from './tools/interfaces.ts';
import { type Figures, measure } from './tools/measure.ts';
import { type Compared, summaryOf, tableOf } from './tools/report.ts';
import { type Case, openStage } from './tools/stage.ts';

const TABLE_FILE = resolve('.cache/bench/tools.md');
const SCALES = [1, 10];

export const run: Suite = async () => {
  const chosen = process.env.AREAS?.split(',') ?? Object.keys(AREAS);
  const pattern = new RegExp(process.env.TOOLS ?? '');
  const covered = new Set<string>();
  const figures = new Map<string, Figures[]>();
  const failures: string[] = [];
  for (const name of chosen) {
    const area = AREAS[name];
    if (!area) throw new Error(`There is no area ${name}. Choose from: ${Object.keys(AREAS).join(', ')}.`);
    for (const scale of SCALES) {
      const stage = await openStage(scale, area.files);
      for (const [tool, given] of Object.entries(await area.setUp(stage)) as [string, Case][]) {
        covered.add(tool);
        if (!pattern.test(tool)) continue;
        process.stderr.write(`${`${tool} at ${scale}×`.padEnd(40)}\r`);
        await measure(stage, tool, given).then(
          (found) => figures.set(tool, [...(figures.get(tool) ?? []), found]),
          (error: unknown) => failures.push(`${tool} at ${scale}×: ${messageOf(error)}`),
        );
      }
      await cleanUp();
    }
  }

  const compared = [...figures].flatMap(([tool, [usual, large]]): Compared[] =>
    usual && large ? [{ tool, usual, large }] : [],
  );
  mkdirSync(dirname(TABLE_FILE), { recursive: true });
  writeFileSync(TABLE_FILE, tableOf(compared));
  console.log(`\nTimed ${compared.length} of ${CATALOGUE.size} tools. The whole table is in ${TABLE_FILE}.`);
  for (const tool of process.env.AREAS ? [] : CATALOGUE.keys())
    if (!covered.has(tool)) console.log(`- ${tool} ${EXCUSED[tool] ?? '**has no scenario**'}`);
  if (failures.length > 0) throw new Error(`These calls failed:\n${failures.join('\n')}`);
  return summaryOf(compared);
};
