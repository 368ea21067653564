import { stripVTControlCharacters } from 'node:util';
import { Emitter } from '../../core/index.ts';

/** A log keeps at least this many of its last characters, and at most twice as many. */
export const MAX_LOG_CHARACTERS = 1_000_000;
const HEAD_CHARACTERS = 100_000;

/** Output as a person would have read it: no colours, and only the last state of a line that was redrawn. */
export function plainText(output: string): string {
  return stripVTControlCharacters(output)
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');
}

/** The beginning and the latest part of what a process printed. Positions count characters from its first start. */
export class OutputLog {
  readonly appended = new Emitter<string>();
  /** The position after the last character. */
  end: number;
  private head = '';
  private chunks: string[] = [];
  private kept = 0;

  /** A run that starts again goes on from its last position, so that one from before still means "since then". */
  constructor(private readonly start = 0) {
    this.end = start;
  }

  /** A position beyond the end is from before Berth itself restarted. */
  known(position: number): number {
    return position > this.end ? 0 : position;
  }

  append(text: string): void {
    if (this.head.length < HEAD_CHARACTERS) this.head += text.slice(0, HEAD_CHARACTERS - this.head.length);
    this.end += text.length;
    this.kept += text.length;
    this.chunks.push(text);
    if (this.kept > 2 * MAX_LOG_CHARACTERS) {
      this.chunks = [this.since(this.end - MAX_LOG_CHARACTERS)];
      this.kept = MAX_LOG_CHARACTERS;
    }
    this.appended.emit(text);
  }

  /** What is still kept from a position on, with its colours. */
  since(position: number): string {
    const wanted = Math.min(this.kept, this.end - position);
    let first = this.chunks.length;
    for (let length = 0; length < wanted; ) length += this.chunks[--first]?.length ?? 0;
    return wanted > 0 ? this.chunks.slice(first).join('').slice(-wanted) : '';
  }

  /** Plain lines from a position on. */
  lines(position = 0): string[] {
    const text = plainText(this.since(position)).trimEnd();
    return text ? text.split('\n') : [];
  }

  /** The last lines, plain and of bounded length. */
  tail(count: number): string[] {
    return this.lines(this.end - count * 400).slice(-count);
  }

  /** Everything as plain text or, past `limit` characters, its head and tail. */
  summary(limit: number): { output: string; truncated: boolean } {
    const kept = plainText(this.since(0));
    const isWhole = this.kept === this.end - this.start;
    if (isWhole && kept.length <= limit) return { output: kept, truncated: false };
    // A failure is usually explained at the end.
    const head = (isWhole ? kept : plainText(this.head)).slice(0, Math.floor(limit / 3));
    const tail = kept.slice(head.length - limit);
    const omitted = (isWhole ? kept.length : this.end - this.start) - head.length - tail.length;
    return { output: `${head}\n[… ${omitted} characters left out …]\n${tail}`, truncated: true };
  }
}
