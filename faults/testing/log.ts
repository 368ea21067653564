import type { TestBerth } from '../../server/testing/index.ts';

const ERROR_LEVEL = 50;

/** What a server has logged as an error: an uncaught one, or a failure that a tool had no words for. */
export function loggedErrors(berth: TestBerth): string[] {
  return berth
    .readLog()
    .split('\n')
    .filter((line) => line.startsWith(`{"level":${ERROR_LEVEL},`))
    .map((line) => {
      const { msg, tool = '', err } = JSON.parse(line);
      return `${msg} ${tool} ${err?.stack?.slice(0, 500) ?? ''}`;
    });
}
