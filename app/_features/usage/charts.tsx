import type { ReactNode } from 'react';
import { formatShort, type Measure } from './totals.ts';

interface ChartProps {
  title: string;
  totals: [string, number][];
  measure: Measure;
}

const MAX_BARS = 8;

function dayLabel(day = ''): string {
  return new Date(`${day}T12:00`).toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
}

function share(amount: number, totals: ChartProps['totals']): string {
  return amount > 0 ? `max(2px, ${(100 * amount) / Math.max(...totals.map(([, each]) => each))}%)` : '0';
}

/** A column for each day. */
export function DayChart({ title, totals, measure }: ChartProps): ReactNode {
  return (
    <section aria-label={title} className="rounded-lg border p-4">
      <div className="mb-3 flex justify-between">
        <h2 className="font-semibold">{title}</h2>
        <span className="text-faint text-sm tabular-nums">
          Busiest day: {formatShort(Math.max(...totals.map(([, each]) => each)), measure)}
        </span>
      </div>
      <div className="flex h-36 gap-0.5 border-b">
        {totals.map(([day, amount]) => {
          const label = `${dayLabel(day)}: ${formatShort(amount, measure)}`;
          return (
            <div
              key={day}
              role="img"
              aria-label={label}
              data-tip={label}
              className="flex min-w-0 flex-1 items-end rounded-t-sm hover:bg-hover"
            >
              <div className="w-full rounded-t-sm bg-accent" style={{ height: share(amount, totals) }} />
            </div>
          );
        })}
      </div>
      <div className="mt-1.5 flex justify-between text-faint text-xs">
        <span>{dayLabel(totals[0]?.[0])}</span>
        <span>{dayLabel(totals.at(-1)?.[0])}</span>
      </div>
    </section>
  );
}

/** A bar for each of the largest, and one for the rest. */
export function BarChart({ title, totals, measure }: ChartProps): ReactNode {
  const rest = totals.slice(MAX_BARS);
  const bars = totals.slice(0, MAX_BARS);
  if (rest.length > 0) bars.push([`${rest.length} more`, rest.reduce((sum, [, amount]) => sum + amount, 0)]);
  return (
    <section aria-label={title} className="min-w-0 flex-1 basis-56 rounded-lg border p-4">
      <h2 className="mb-3 font-semibold">{title}</h2>
      <ul className="flex flex-col gap-2.5">
        {bars.map(([name, amount]) => (
          <li key={name}>
            <div className="mb-1 flex justify-between gap-3 text-sm">
              <span className="truncate" data-tip={name}>
                {name}
              </span>
              <span className="text-muted tabular-nums">{formatShort(amount, measure)}</span>
            </div>
            <div className="h-1 rounded-full bg-hover">
              <div className="h-full rounded-full bg-accent" style={{ width: share(amount, bars) }} />
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
