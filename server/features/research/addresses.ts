const SCHEME = /^https?:\/\//i;
const WITH_SCHEME = /https?:\/\/[^\s<>"`]+/gi;
/** Also as people type them: `example.com/docs`, `localhost:8080`. */
const AS_TYPED = /https?:\/\/[^\s<>"`]+|(?<![\w.-])[\w-]+[.:]\w[^\s<>"`]*/gi;
const CLOSING_MARKS = ".,;:!?'*_]”’";

/** What two spellings of one address share. It is empty for what is no address. */
export function keyOf(address: string): string {
  return URL.parse(SCHEME.test(address) ? address : `https://${address}`)?.href.replace(SCHEME, '') ?? '';
}

/** Up to the bracket that closes the link or the aside in which it stands. */
function withinBrackets(text: string): string {
  let depth = 0;
  for (const { 0: bracket, index } of text.matchAll(/[()]/g)) {
    depth += bracket === '(' ? 1 : -1;
    if (depth < 0) return text.slice(0, index);
  }
  return text;
}

function withoutClosingMarks(text: string): string {
  let end = text.length;
  while (end > 0 && CLOSING_MARKS.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** The web addresses in prose or Markdown. One that ends in punctuation is listed both with and without it. */
export function addressesIn(text: string, { needsScheme = true } = {}): string[] {
  const plain = text.replaceAll('](', ' ').replace(/\\([()_*[\]])/g, '$1');
  const found = (plain.match(needsScheme ? WITH_SCHEME : AS_TYPED) ?? []).map(withinBrackets);
  return [...new Set(found.flatMap((each) => [each, withoutClosingMarks(each)]))];
}

/** Whether a redirect stays on its site, though it may add or drop `www.` or move to https. */
export function isSameSite(from: string, to: string): boolean {
  const siteOf = (url: string): string | undefined => URL.parse(url)?.host.replace(/^www\./, '');
  return siteOf(from) === siteOf(to);
}
