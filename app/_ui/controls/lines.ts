export function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Reads lines such as `NAME=value`. */
export function pairsOf(text: string, separator: string): Record<string, string> {
  return Object.fromEntries(
    linesOf(text).map((line, index) => {
      const at = line.indexOf(separator);
      if (at < 1) throw new Error(`Line ${index + 1} needs a name, then "${separator}", then a value.`);
      return [line.slice(0, at).trim(), line.slice(at + 1).trim()];
    }),
  );
}
