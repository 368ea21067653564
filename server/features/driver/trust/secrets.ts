import type { Secret } from '../page/api.ts';
import { CARD_FIELD, replaceCards, SECRET_FIELD, spaceWords } from '../page/secret-words.ts';

export const MASK = '[hidden]';

/** A shorter value, looked for in running text, would mask innocent words and could be guessed from what is masked. */
const MIN_SEARCHED = 6;
const MAX_KEPT = 200;
const MAX_SECRET_LENGTH = 1000;
const CREDENTIAL_HEADER = /cookie|authorization|authenticat|token|secret|api-?key|session|csrf|xsrf/i;
const CREDENTIAL_KEY = /token|secret|api ?key|credential|session ?id|^(pan|card|exp ?(month|year|date)|expiry)$/;
const ADDRESS_PASSWORD = /(:\/\/[^\s/:@]{0,200}:)[^\s/@]{1,200}@/g;
const JSON_PAIR =
  /(\\?"([^"\\\n]{1,80})\\?"\s{0,9}:\s{0,9})("[^"\\]*(?:\\.[^"\\]*)*"?|\\"[^"]*\\"|-?\d[\d.]*|\[[^[\]{}]*\])/g;
/** A key and its value in JSON, in an object as the console prints it, in a query or form, and in a multipart body. */
const PAIRS = [
  JSON_PAIR,
  /([{,(] ?([\w$]{1,40}): ?)("[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]{0,200}'|\d+)/g,
  /((?:^|[?&#;])([^=&?#;\s]{1,80})=)([^&#\s]*)/g,
  /(name="([^"\r\n]{1,80})"\r\n\r\n)([^\r]*)/g,
];

/** A server can send a form with its secret fields already filled. */
function maskInputs(html: string): string {
  return html.replace(/<input\b[^<>]*>/gi, (tag) => {
    const words = spaceWords(tag);
    const isSecret = SECRET_FIELD.test(words) || CARD_FIELD.test(words);
    return isSecret ? tag.replace(/\bvalue\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)/i, `value="${MASK}"`) : tag;
  });
}

/** The ways in which a value is written into pages, addresses and bodies. */
function spellingsOf(value: string): string[] {
  const escaped = JSON.stringify(value).slice(1, -1);
  const spellings = [
    value,
    value.replace(/\s+/g, ' ').trim(),
    escaped,
    JSON.stringify(escaped).slice(1, -1),
    new URLSearchParams({ v: value }).toString().slice(2),
    encodeURIComponent(Buffer.from(value).toString()),
    Buffer.from(value).toString('base64').replace(/=+$/, ''),
    value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;'),
    /^[\d -]+$/.test(value) ? value.replace(/\D/g, '') : value,
  ];
  return [...new Set(spellings)].filter(({ length }) => length >= MIN_SEARCHED);
}

/** The passwords, codes and card values that have been seen in fields. They live in memory only. */
export class Secrets {
  private readonly spellings = new Map<string, string[]>();
  private readonly fieldNames = new Set<string>();
  private last: Secret | undefined;
  private longestFirst: string[] | undefined;

  note(secret: Secret): void {
    const { name, value } = secret;
    if (value.length > MAX_SECRET_LENGTH || this.spellings.has(value)) return;
    // Typing reports every prefix on the way.
    if (this.last?.name === name && value.slice(0, -1) === this.last.value) this.spellings.delete(this.last.value);
    this.last = secret;
    this.spellings.set(value, value.length >= MIN_SEARCHED ? spellingsOf(value) : []);
    if (name && this.fieldNames.size < MAX_KEPT) this.fieldNames.add(name);
    if (this.spellings.size > MAX_KEPT) this.spellings.delete(this.spellings.keys().next().value ?? '');
    this.longestFirst = undefined;
  }

  get searched(): string[] {
    this.longestFirst ??= [...this.spellings.values()].flat().sort((a, b) => b.length - a.length);
    return this.longestFirst;
  }

  /** For what a page shows. */
  readonly scrub = (text: string): string =>
    replaceCards(
      this.searched.reduce((rest, each) => rest.replaceAll(each, MASK), text),
      MASK,
    );

  /** For addresses, bodies and logs, where a value is also known by its key. */
  readonly scrubData = (text: string): string => {
    const maskPair = (pair: string, start: string, key: string, value: string): string => {
      const words = spaceWords(key.replace(/%5[bd]/gi, ' ')).trim();
      const isSecret =
        SECRET_FIELD.test(words) ||
        CARD_FIELD.test(words) ||
        CREDENTIAL_KEY.test(words) ||
        (words === 'code' && /^"?(?=.*\d)[^"]{4}/.test(value)) ||
        this.fieldNames.has(key) ||
        (value.length > 2 && this.spellings.has(value.replace(/^"|"$/g, '')));
      if (isSecret && value) return start + (start.includes('":') ? `"${MASK}"` : MASK);
      // JSON is often carried as a string within JSON.
      return value.startsWith('"{') ? start + value.replace(JSON_PAIR, maskPair) : pair;
    };
    const plain = maskInputs(this.scrub(text)).replace(ADDRESS_PASSWORD, `$1${MASK}@`);
    return PAIRS.reduce((rest, pattern) => rest.replace(pattern, maskPair), plain);
  };
}

export function maskHeaders(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, CREDENTIAL_HEADER.test(name) ? MASK : value]),
  );
}
