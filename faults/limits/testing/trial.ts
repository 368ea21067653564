import { expect } from '@jest/globals';
import { openWorkbench, type Workbench } from '../../../e2e/testing/workbench.ts';
import type { ScriptedModel } from '../../../server/features/model/testing/index.ts';
import type { ToolResult } from '../../../server/protocol/result.ts';
import type { TestBerth } from '../../../server/testing/index.ts';

export const KIB = 1024;
export const MIB = 1024 * KIB;

/** A fresh server with an empty project, and a scripted model named `test/scripted`. */
export interface Scene extends Pick<TestBerth, 'call' | 'attempt'> {
  berth: TestBerth;
  model: ScriptedModel;
  projectId: string;
  spaceId: string;
  root: string;
  write(files: Record<string, string | Uint8Array>): void;
}

/** One figure of a documented limit. `row` is its page and the first cell of its row, as in `git: File names`. */
export interface Trial {
  row: string;
  /** Left out where the row's digits are no amount, as in JPEG 2000. */
  limit?: number;
  /** It mostly waits, so others can run beside it. */
  waits?: true;
  /** It keeps a page busy for so long that, with half the processor, the page would count as hung. */
  runsAlone?: boolean;
  run(scene: Scene): Promise<void>;
}

type Try<Outcome> = (scene: Scene, size: number) => Promise<Outcome>;

export const text = (length: number): string => 'some words\n'.repeat(Math.ceil(length / 11)).slice(0, length);
export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
export const manyFiles = (count: number, name: (index: number) => string, content = ''): Record<string, string> =>
  Object.fromEntries(times(count, (index) => [name(index), content]));

/** Works in a window on the scene's space, which must meet no error. */
export async function inWindow<Value>(
  { berth, spaceId }: Scene,
  work: (page: Workbench) => Promise<Value>,
): Promise<Value> {
  const page = await openWorkbench(berth, spaceId);
  try {
    const value = await work(page);
    expect(page.errors).toEqual([]);
    return value;
  } finally {
    await page.browserContext().close();
  }
}

const justUnder = (limit: number): number => (limit <= 100 ? limit : Math.floor(limit * 0.97));
const REFUSED = { ok: false, error: { code: expect.stringMatching(/^(LIMIT_EXCEEDED|VALIDATION_ERROR)$/) } };
const errorOf = (result: ToolResult): unknown => (result.ok ? undefined : result.error);

/** A size just under the limit works, and one `factor` times the limit is refused. */
export function refuses(row: string, limit: number, attempt: Try<ToolResult>, factor = 10): Trial {
  const run = async (scene: Scene): Promise<void> => {
    expect(errorOf(await attempt(scene, justUnder(limit)))).toBeUndefined();
    const { ok, error } = (await attempt(scene, limit * factor)) as { ok: boolean; error?: unknown };
    expect({ ok, error }).toMatchObject(REFUSED);
  };
  return { row, limit, run };
}

/** All of a size just under the limit is kept, and no more than the limit, with a notice, of `factor` times as much. */
export function cuts(row: string, limit: number, kept: Try<number>, factor = 10): Trial {
  const run = async (scene: Scene): Promise<void> => {
    expect(await kept(scene, justUnder(limit))).toBeGreaterThanOrEqual(justUnder(limit));
    expect(await kept(scene, limit * factor)).toBeLessThanOrEqual(limit <= 1000 ? limit : limit * 1.06);
  };
  return { row, limit, run };
}

/** So many can be made, one by one, and no more. */
export function counts(row: string, limit: number, make: Try<ToolResult>, present = 0): Trial {
  const run = async (scene: Scene): Promise<void> => {
    for (let index = present; index < limit; index++) expect(errorOf(await make(scene, index))).toBeUndefined();
    for (const index of [limit, limit + 1]) expect(await make(scene, index)).toMatchObject(REFUSED);
  };
  return { row, limit, run };
}

/** What never ends is given up on, no sooner than the limit. `prepare` resolves to the wait itself. */
export function givesUp(
  row: string,
  seconds: number,
  prepare: (scene: Scene) => Promise<() => Promise<unknown>>,
): Trial {
  const run = async (scene: Scene): Promise<void> => {
    const wait = await prepare(scene);
    const startedAt = performance.now();
    await wait();
    const waited = (performance.now() - startedAt) / 1000;
    expect(waited).toBeGreaterThan(seconds * 0.9);
    expect(waited).toBeLessThan(seconds + 25);
  };
  return { row, limit: seconds, waits: true, run };
}
