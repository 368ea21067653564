import type { Feature, PaneKind } from '../contributions.ts';

let features: readonly Feature[] = [];
const gathered = new Map<keyof Feature, unknown>();

export function registerFeatures(all: readonly Feature[]): void {
  features = all;
  gathered.clear();
}

type Contribution<Point extends keyof Feature> = NonNullable<Feature[Point]>[number];

/** What all features add at one point, by `order`, and then in the order of the features. */
export function contributions<Point extends keyof Feature>(point: Point): readonly Contribution<Point>[] {
  // Commands come and go with plugins.
  if (point === 'commands' || !gathered.has(point)) gathered.set(point, gather(point));
  return gathered.get(point) as Contribution<Point>[];
}

function gather<Point extends keyof Feature>(point: Point): Contribution<Point>[] {
  const orderOf = (item: object): number => (item as { order?: number }).order ?? 100;
  return features
    .flatMap((feature): Contribution<Point>[] => feature[point] ?? [])
    .sort((first, second) => orderOf(first) - orderOf(second));
}

export function paneKind(kind: string): PaneKind | undefined {
  return contributions('panes').find((each) => each.kind === kind);
}
