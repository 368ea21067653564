/** `word` as one argument of a POSIX shell's command line, or of cmd.exe's for a Windows path. */
export function quoteForShell(word: string): string {
  if (/^[\w@%+:,./-]+$/.test(word)) return word;
  return /^[A-Z]:\\[^"$`]*[^"$`\\]$/.test(word) ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}
