export interface Pattern {
  query: string;
  regex?: boolean | undefined;
  matchCase?: boolean | undefined;
  wholeWord?: boolean | undefined;
  replacement?: string | undefined;
}

/** Finds the files that are not UTF-8, by a byte that cannot stand where it does. */
export const NOT_UTF8 = `(?-u:${[
  String.raw`(?:^|[\x00-\x7f]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2})[\x80-\xbf]`,
  String.raw`(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})(?:[^\x80-\xbf]|$)`,
  String.raw`[\xc0\xc1\xf5-\xff]`,
].join('|')})`;

/** An accent is one character with its letter or a second after it, as macOS often has it. Both look the same. */
function spellingsOf(text: string): string[] {
  return [...new Set([text.normalize('NFD'), text, text.normalize('NFC')])];
}

function escapeText(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&').replace(/\r?\n/g, '\\r?\\n');
}

/** Whether a match can hold other than ASCII, which ripgrep would not recognise in a legacy encoding. */
export function reachesPastAscii({ query, regex }: Pattern): boolean {
  const tokens = (regex && query.match(/\\.|\[\^|\./gs)) || [];
  return /[^\0-\x7f]/.test(query) || tokens.some((token) => /^(\.|\[\^|\\[wWsSDpPxuU])$/.test(token));
}

/** JavaScript's `$1`, `$&` and `$<name>`, and `\n` and `\t`, in ripgrep's words. Any other `$` is itself. */
function ripgrepReplacement(replacement: string): string {
  return replacement.replace(/\$(\d+|<\w+>|&|\$)?|\\[nt\\]/g, (whole, reference: string | undefined) => {
    if (whole.startsWith('\\')) return { n: '\n', t: '\t' }[whole.charAt(1)] ?? '\\';
    if (reference === undefined || reference === '$') return '$$';
    return `\${${reference === '&' ? 0 : reference.replace(/[<>]/g, '')}}`;
  });
}

export function patternArguments({ query, regex, matchCase, wholeWord, replacement }: Pattern): string[] {
  // A line break in the query stands for either kind of line ending, except in a character class.
  const expression = regex
    ? query.replace(/\[(?:\\.|[^\]\\])*\]|\\.|\r?\n/gs, (token) =>
        /^(\\n|\r?\n)$/.test(token) ? '(?:\\r?\\n)' : token,
      )
    : spellingsOf(query).map(escapeText).join('|');
  const spansLines = regex ? /(?<!\\)(\\\\)*\\n/.test(expression) : query.includes('\n');
  const replace = regex ? ripgrepReplacement(replacement ?? '') : replacement?.replaceAll('$', '$$$$');
  return [
    '--json',
    matchCase ? '--case-sensitive' : '--ignore-case',
    ...(regex ? ['--engine=auto', '--crlf'] : []),
    ...(wholeWord ? ['--word-regexp'] : []),
    ...(spansLines ? ['--multiline'] : []),
    ...(replacement === undefined ? [] : [`--replace=${replace}`]),
    `--regexp=${expression}`,
  ];
}

/** `src` and `*.ts` match at any depth; `./src`, `/src` and `src/lib` from the project's folder. A folder stands for its files. */
export function expandGlobs(globs: readonly string[] = []): string[] {
  return globs.flatMap((given) => {
    const glob = given.trim().replace(/\/+$/, '');
    const rooted = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    return glob === '' ? [] : [rooted, `${rooted}/**`];
  });
}
