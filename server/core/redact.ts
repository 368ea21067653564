const SECRET_WORDS = 'api[-_]?key|token|secret|passw(?:or)?d|passphrase|authorization|cookie';
const SECRET_KEY = new RegExp(`${SECRET_WORDS}|^env$`, 'i');
const MASK = '[redacted]';
const SECRET_TEXT: [RegExp, string][] = [
  [/(:\/\/)[^/\s@]{1,500}@/g, `$1${MASK}@`],
  [/\b(Bearer|Basic) [\w.~+/=-]{8,}/g, `$1 ${MASK}`],
  [
    new RegExp(
      `((?:${SECRET_WORDS}|[?&#](?:code|key|sig))\\w{0,40}["']?(?:=|: ?))(?:"[^"]*"?|'[^']*'?|[^\\s&]+)`,
      'gi',
    ),
    `$1${MASK}`,
  ],
  [new RegExp(`(--(?:${SECRET_WORDS}) )\\S+`, 'gi'), `$1${MASK}`],
  [/\b(?:sk-|ghp_|gho_|ghs_|github_pat_|glpat-|xox[abp]-|AKIA|AIza|berth_)[\w-]{16,}/g, MASK],
];
const MAX_TEXT = 500;
const MAX_ITEMS = 20;
const MAX_DEPTH = 4;

/** Masks what looks like a credential. */
export function redactText(text: string): string {
  return SECRET_TEXT.reduce((result, [pattern, mask]) => result.replace(pattern, mask), text);
}

/** A bounded copy of `value` with no credentials, and without the fields named in `unlogged`. */
export function redact(value: unknown, unlogged: readonly string[] = [], depth = 0): unknown {
  if (typeof value === 'string') return redactText(value.slice(0, MAX_TEXT)) + (value.length > MAX_TEXT ? '…' : '');
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= MAX_DEPTH) return '…';
  if (Array.isArray(value)) return value.slice(0, MAX_ITEMS).map((item) => redact(item, [], depth + 1));
  const isHidden = (key: string): boolean => unlogged.includes(key) || (SECRET_KEY.test(key) && !key.endsWith('Id'));
  return Object.fromEntries(
    Object.entries(value)
      .slice(0, MAX_ITEMS)
      .map(([key, item]) => [key.slice(0, MAX_TEXT), isHidden(key) ? MASK : redact(item, [], depth + 1)]),
  );
}
