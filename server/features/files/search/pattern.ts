export interface Pattern {
  query: string;
  regex?: boolean | undefined;
  matchCase?: boolean | undefined;
  wholeWord?: boolean | undefined;
  replacement?: string | undefined;
}

/** Encodings without a byte order mark, in which plain text with other than ASCII characters is looked for too. */
const LEGACY_ENCODINGS = ['windows-1252', 'windows-1251', 'shift_jis', 'gbk', 'big5', 'euc-kr', 'euc-jp'];

function escapeText(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&').replace(/\r?\n/g, '\\r?\\n');
}

/** Expressions for the bytes of a plain query in each legacy encoding that can hold it. */
export async function legacyExpressions({ query, regex, matchCase }: Pattern): Promise<string[]> {
  if (regex || !/[^\0-~]/.test(query) || query.includes('\n')) return [];
  const { default: iconv } = await import('iconv-lite');
  const expressions = LEGACY_ENCODINGS.flatMap((encoding) => {
    const fits = (text: string): boolean => iconv.decode(iconv.encode(text, encoding), encoding) === text;
    const bytesOf = (text: string): string =>
      Buffer.from(iconv.encode(text, encoding)).toString('hex').replace(/../g, '\\x$&');
    const formsOf = (character: string): string[] =>
      [...new Set(matchCase ? [character] : [character, character.toLowerCase(), character.toUpperCase()])].filter(
        fits,
      );
    return fits(query)
      ? `(?-u:${[...query].map((each) => `(?:${formsOf(each).map(bytesOf).join('|')})`).join('')})`
      : [];
  });
  return [...new Set(expressions)];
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
    : escapeText(query);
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
