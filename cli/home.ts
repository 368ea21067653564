import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { INSTANCE_FILE, type Instance } from '../server/protocol/instance.ts';

export function dataFolder(): string {
  return resolve(process.env.BERTH_HOME || join(homedir(), '.berth'));
}

/** What the last server on this data folder wrote. It may have been killed since. */
export function readInstance(home: string = dataFolder()): Instance | undefined {
  try {
    return JSON.parse(readFileSync(join(home, INSTANCE_FILE), 'utf8'));
  } catch {
    return undefined;
  }
}
