import { resolve } from 'node:path';
import type { TestBerth } from '../../../testing/index.ts';

export const FIXTURE_SERVER = {
  command: process.execPath,
  args: [resolve('server/features/connector/testing/fixture-server.mjs')],
};

/** Calls a tool that is registered at run time, and so has no type. */
export function use(caller: Pick<TestBerth, 'attempt'>, name: string, args: object = {}) {
  return caller.attempt(name as 'app_health', args as never) as Promise<unknown>;
}
