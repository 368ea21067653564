import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Numbers are reserved on disk this many at a time. */
const BLOCK = 1000;
/** Refs cost a model tokens, so a start past this number counts from the beginning again. */
const START_OVER_AT = 9_000_000;

/** Counts refs across all tabs and across restarts, so that one from another tab or an earlier page names nothing. */
export class RefCounter {
  private readonly file: string;
  private last: number | undefined;

  constructor(home: string) {
    this.file = join(home, 'last-ref');
  }

  next(): string {
    if (this.last === undefined) {
      const reserved = existsSync(this.file) ? Number(readFileSync(this.file, 'utf8')) : 0;
      this.last = reserved < START_OVER_AT ? reserved : 0;
    }
    if (this.last % BLOCK === 0) writeFileSync(this.file, String(this.last + BLOCK));
    return `e${++this.last}`;
  }
}
