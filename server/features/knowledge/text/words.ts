const IDENTIFIER = /[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu;
const PLAIN = /^(?:[A-Z]?[a-z]+|\d+)$/;
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}';
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const PART = new RegExp(
  `[${UNSPACED}ー]+|\\p{Lu}+(?!\\p{Ll})|\\p{Lu}?[\\p{Ll}\\p{M}]+|\\p{N}+|(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+`,
  'gu',
);
/** Longer than this, a run of letters is data, such as Base64. */
const MAX_IDENTIFIER = 80;
const MAX_TERMS = 32;
const STOP_WORDS = new Set(
  `a about an and any are as at be been by can could did do does for from had has have how i if in into is it its me my
  of on or our please s should so t than that the their them then there these they this to us was we were what when where
  which who why will with would you your`.split(/\s+/),
);

/** Scripts that put no space between words are indexed as overlapping pairs of characters. */
function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length < 2 ? characters : characters.slice(1).map((each, index) => characters[index] + each);
}

/** A text's words. An identifier gives its parts and then itself: `parseURL` is `parse`, `URL` and `parseURL`. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const identifier of text.normalize().match(IDENTIFIER) ?? []) {
    if (PLAIN.test(identifier)) {
      words.push(identifier);
      continue;
    }
    const parts = identifier.match(PART) ?? [];
    if (parts.some((part) => IS_UNSPACED.test(part)))
      words.push(...parts.flatMap((part) => (IS_UNSPACED.test(part) ? pairsOf(part) : part)));
    else if (identifier.length <= MAX_IDENTIFIER) words.push(...parts, ...(parts.length > 1 ? [parts.join('')] : []));
  }
  return words;
}

/** The words of a question that are worth looking for. */
export function termsOf(query: string): string[] {
  const words = [...new Set(wordsOf(query).map((word) => word.toLowerCase()))];
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return (telling.length > 0 ? telling : words).slice(0, MAX_TERMS);
}

/** The terms of a question that are whole identifiers of several parts. */
export function compoundsOf(query: string): string[] {
  return (query.match(IDENTIFIER) ?? []).flatMap((identifier) => {
    const words = wordsOf(identifier);
    const whole = words.pop();
    return whole === words.join('') ? [whole.toLowerCase()] : [];
  });
}

/** Whether a text shares enough words with a message to be shown to an agent unasked. */
export function bearsOn(message: string, text: string): boolean {
  const stemOf = (word: string): string => word.toLowerCase().replace(/s$/, '').slice(0, 5);
  const stems = new Set(wordsOf(text).map(stemOf));
  const terms = termsOf(message);
  return terms.filter((term) => stems.has(stemOf(term))).length >= Math.min(4, Math.max(2, terms.length / 3));
}
