import { shorten, squeeze } from '../page/text.ts';

/** The most that an observation takes by default. It leaves room, within 8,000 bytes, for what a model's copy adds. */
export const MAX_BYTES = 7900;

export function oneLine(text: string, length: number): string {
  return shorten(squeeze(text), length);
}

/** Marks text from a page for a model. The page cannot end the mark itself. */
export function untrusted(text: string): string {
  return `<untrusted>\n${text.replace(/<(?=\s*\/?\s*untrusted)/gi, '(')}\n</untrusted>`;
}

/** The part of a long text that starts at character `from`, ending with a line's end where it can. */
export function passage(text: string, from: number, maxBytes: number): string {
  const room = new Uint8Array(maxBytes - 80);
  const { read } = new TextEncoder().encodeInto(text.slice(from, from + maxBytes), room);
  if (from + read >= text.length) return text.slice(from);
  const lineEnd = text.lastIndexOf('\n', from + read - 1) + 1;
  const end = lineEnd > from + read / 2 ? lineEnd : from + read;
  return `${text.slice(from, end).trimEnd()}\n… ${text.length - end} characters left out (from: ${end})`;
}
