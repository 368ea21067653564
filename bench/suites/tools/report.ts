import { median, percentile, type Row } from '../../lib/index.ts';
import { INTERFACES } from './interfaces.ts';
import type { Figures } from './measure.ts';

export interface Compared {
  tool: string;
  usual: Figures;
  large: Figures;
}

const LISTED = 8;
/** A ratio between times below this says more about the machine than about the tool. */
const MIN_GROWN_MS = 10;

/** A tool's time with no command to start. */
function msOf({ ms: { UI, tRPC, MCP } }: Figures): number {
  return median([UI, tRPC, MCP].filter((ms) => ms !== undefined));
}

function rowOf(measure: string, unit: string, large: number, usual: number): Row {
  return { measure: `${measure}, at 10×`, unit, berth: large, against: { name: 'usual size', value: usual } };
}

export function summaryOf(all: Compared[]): Row[] {
  const across = INTERFACES.flatMap((name) => {
    const [usual, large] = [
      all.flatMap((each) => each.usual.ms[name] ?? []),
      all.flatMap((each) => each.large.ms[name] ?? []),
    ];
    return (usual.length > 0 ? [0.5, 0.95] : []).map((share) =>
      rowOf(
        `${name}, ${usual.length} tools, p${share * 100}`,
        'ms',
        percentile(large, share),
        percentile(usual, share),
      ),
    );
  });
  const worst = (
    title: string,
    unit: string,
    figure: (figures: Figures) => number,
    rank = ({ large }: Compared): number => figure(large),
  ): Row[] =>
    all
      .toSorted((a, b) => rank(b) - rank(a))
      .slice(0, LISTED)
      .map(({ tool, usual, large }) => rowOf(`${title}: \`${tool}\``, unit, figure(large), figure(usual)));
  return [
    ...across,
    ...worst('Slowest', 'ms', msOf),
    ...worst('Most growth', 'ms', msOf, ({ usual, large }) =>
      msOf(large) < MIN_GROWN_MS ? 0 : msOf(large) / msOf(usual),
    ),
    ...worst("Most of the server's thread", 'ms', ({ busyMs }) => busyMs || 0),
    ...worst('Largest result', 'KB', ({ bytes }) => (bytes.UI ?? 0) / 1000),
  ];
}

/** Each cell holds the figure at the usual size, and then at ten times that. */
export function tableOf(all: Compared[]): string {
  const columns: [string, (figures: Figures) => number | undefined][] = [
    ['First call, ms', ({ firstMs }) => firstMs],
    ...INTERFACES.map((name): (typeof columns)[number] => [`${name}, ms`, ({ ms }) => ms[name]]),
    ["Server's thread, ms", ({ busyMs }) => busyMs],
    ['Result, bytes', ({ bytes }) => bytes.UI],
    ['Over MCP, bytes', ({ bytes }) => bytes.MCP],
  ];
  const lines = [
    ['Tool', ...columns.map(([title]) => title)],
    Array(columns.length + 1).fill('---'),
    ...all.map(({ tool, usual, large }) => [
      tool,
      ...columns.map(([, figure]) =>
        [figure(usual), figure(large)].flatMap((value) => value?.toFixed(value < 10 ? 1 : 0) ?? []).join(' / '),
      ),
    ]),
  ];
  return lines.map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}
