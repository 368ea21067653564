const NEWLINE = 0x0a;

interface LineHandlers {
  onLine(line: string): void;
  onOverflow(): void;
}

/**
 * Splits bytes into lines of bounded length, and carries on after one that is too long. `readline` has no
 * bound, and `split2` rescans the whole line on each chunk, which takes minutes for a large file.
 */
export class LineReader {
  private chunks: Buffer[] = [];
  private size = 0;

  constructor(
    private readonly maxBytes: number,
    private readonly handlers: LineHandlers,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      this.keep(chunk.subarray(start, end));
      this.end();
      start = end + 1;
    }
    this.keep(chunk.subarray(start));
  }

  /** Ends the current line. */
  end(): void {
    const line = this.size <= this.maxBytes ? Buffer.concat(this.chunks).toString() : undefined;
    this.chunks = [];
    this.size = 0;
    if (line !== undefined) this.handlers.onLine(line);
  }

  private keep(part: Buffer): void {
    if (this.size > this.maxBytes) return;
    this.size += part.length;
    if (this.size <= this.maxBytes) this.chunks.push(part);
    else this.handlers.onOverflow();
  }
}
