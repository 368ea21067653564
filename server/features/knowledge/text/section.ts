/** About 450 tokens of code, which even small embedding models take whole. */
export const MAX_CHUNK_CHARACTERS = 1500;

/** The lines from `from` up to `to`, counted from 0, that belong together. */
export interface Section {
  from: number;
  to: number;
  heading: string;
  page?: number;
}

export function trailOf(headings: string[]): string {
  return headings.filter(Boolean).join(' › ');
}
