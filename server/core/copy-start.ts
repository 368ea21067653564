/** The start of a text, for keeping. A plain slice would hold the whole text in memory for as long as it lives. */
export function copyStart(text: string, length: number): string {
  return structuredClone(text.slice(0, length));
}
