const ESCAPE = '\x1b';
/** What may follow ESC in a sequence that has not ended: a CSI, intermediates, or a string such as an OSC. */
const UNFINISHED_CONTROL = /^(\[[ -?]*|[ -/]*)$/;
const STRING_START = /^[\]PX^_]/;
const STRING_ENDS = ['\x07', '\x18', '\x1a', '\x9c'];
/** A longer sequence is passed on unfinished. */
const MAX_HELD_CHARACTERS = 256 * 1024;

function isUnfinished(body: string): boolean {
  return UNFINISHED_CONTROL.test(body) || (STRING_START.test(body) && !STRING_ENDS.some((end) => body.includes(end)));
}

/**
 * Holds back an escape sequence that a read cut in two. The screen is then always between sequences, so a window that
 * starts from a copy of it never sees the second half of one as text.
 */
export class SequenceJoiner {
  private held = '';

  push(chunk: string): string {
    const text = this.held + chunk;
    const start = text.lastIndexOf(ESCAPE);
    const holds = start >= 0 && text.length - start < MAX_HELD_CHARACTERS && isUnfinished(text.slice(start + 1));
    this.held = holds ? text.slice(start) : '';
    return holds ? text.slice(0, start) : text;
  }
}
