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

/** Lines as in a .env file: `NAME=value`, perhaps quoted or exported, and comments. */
export function variablesOf(text: string): Record<string, string> {
  const entries = [
    ...text.matchAll(/^[ \t]*(?:#.*|(?:export +)?(\w+) *= *(?:"([^"]*)" *|'([^']*)' *|(.*))|(\S.*))$/gm),
  ];
  const stray = entries.find((entry) => entry[5])?.[5];
  if (stray) throw new Error(`Write each variable as NAME=value, which “${stray}” is not.`);
  return Object.fromEntries(
    entries.flatMap(([, name, double, single, bare]) => (name ? [[name, double ?? single ?? bare?.trim() ?? '']] : [])),
  );
}
