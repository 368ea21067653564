// Runs the suites named as arguments, or all of them, and prints Markdown tables. ROUNDS sets the repeats.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { basename } from 'node:path';
import { cleanUp } from './lib/scratch.ts';
import type { Row, Suite } from './lib/suite.ts';

function figure(value: number, unit: string): string {
  return `${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ${unit}`.trim();
}

function cellsOf({ measure, unit, berth, against, target }: Row): string[] {
  if (!against) return [measure, figure(berth, unit), '', '', ''];
  const ratio = berth / against.value;
  const isMet = target && ('atMost' in target ? ratio <= target.atMost : ratio >= target.atLeast);
  const goal = target
    ? `${'atMost' in target ? `≤ ${target.atMost}` : `≥ ${target.atLeast}`}×, ${isMet ? 'met' : '**missed**'}`
    : '';
  return [
    measure,
    figure(berth, unit),
    `${figure(against.value, unit)} (${against.name})`,
    `${ratio.toFixed(2)}×`,
    goal,
  ];
}

const all = readdirSync(new URL('suites', import.meta.url)).flatMap((name) =>
  name.endsWith('.ts') ? [basename(name, '.ts')] : [],
);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : all;
// Ctrl+C and `timeout` must not leave servers behind.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void cleanUp().finally(() => process.exit(1)));

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const name of wanted) {
  try {
    if (!all.includes(name)) throw new Error(`There is no such suite. Choose from: ${all.join(', ')}.`);
    const load = loadavg()[0]?.toFixed(1);
    const { run }: { run: Suite } = await import(`./suites/${name}.ts`);
    const lines = [
      ['Measure', 'Berth', 'Against', 'Ratio', 'Target'],
      Array(5).fill('---'),
      ...(await run()).map(cellsOf),
    ];
    console.log(
      `\n### ${name} (load at start ${load})\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`,
    );
  } catch (error) {
    console.error(`\n${name} failed:`, error);
    process.exitCode = 1;
  } finally {
    await cleanUp();
  }
}
process.exit();
