import { passesLuhn } from '../../../protocol/browser/luhn.ts';

/** Where something lies in a text: its start and its end. */
export type Span = [number, number];

interface Detector {
  /** Its first group, or else the whole match, is the finding. Every repeat is bounded, so that a scan takes linear time. */
  pattern: RegExp;
  confirm?(found: string): boolean;
}

/** A value that a person or a program made up to be secret, unlike a name, a path or a placeholder. */
function looksRandom(value: string): boolean {
  const isCode = /^[A-Za-z_$][\w$]*(\.[A-Za-z_$][\w$]*)+$/.test(value) || /^(\.{0,2}\/|berth-redacted)/.test(value);
  return !isCode && /\d/.test(value) && /[A-Za-z]/.test(value) && new Set(value).size >= 8;
}

function isIban(found: string): boolean {
  const plain = found.replaceAll(' ', '');
  return (
    BigInt([...plain.slice(4), ...plain.slice(0, 4)].map((character) => Number.parseInt(character, 36)).join('')) %
      97n ===
    1n
  );
}

/**
 * One of these beginnings, and not inside a longer word. An escaped line break, as in JSON, counts as a gap. Looking
 * behind only once a beginning is found makes the scan several times quicker.
 */
function startingWith(beginnings: string): string {
  return String.raw`(?:${beginnings})(?<=(?:^|[^\w-]|\\[nrt])(?:${beginnings}))`;
}

const PREFIXES = String.raw`sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|AIza|ya29\.|npm_|pypi-|hf_|gsk_|xai-|SG\.|dop_v1_|shpat_|berth_`;
const NAMES = 'api[_-]?key|access[_-]?key|private[_-]?key|secret|token|passw(?:or)?d';

export const DETECTORS: Record<'secrets' | 'personal', Detector[]> = {
  secrets: [
    // The whole block; or, where an excerpt ends early, as much of the key as is there.
    {
      pattern:
        /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S]){0,16000}-----END [A-Z ]{0,40}-----|[\w\s+/=\\:|→]{0,16000})/dg,
    },
    {
      pattern: new RegExp(String.raw`${startingWith(PREFIXES)}[\w.-]{15,4000}[\w-]`, 'dg'),
      confirm: (found) => /[\dA-Z]/.test(found.slice(3)),
    },
    { pattern: new RegExp(String.raw`${startingWith('AKIA|ASIA')}[A-Z\d]{16}\b`, 'dg') },
    { pattern: new RegExp(String.raw`${startingWith('eyJ')}[\w-]{8,4000}\.eyJ[\w-]{8,16000}\.[\w-]{8,4000}`, 'dg') },
    { pattern: /:\/\/[^\s/:@]{0,200}:([^\s/@${}<>]{3,500})@/dg },
    { pattern: /\b(?:Bearer|Basic) ([\w.~+/=-]{16,4000})/dg, confirm: looksRandom },
    {
      pattern: new RegExp(
        String.raw`(?:${NAMES})\w{0,30}\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["'\x60]?([\w.~+/=!@#%^*-]{12,4000})(?![\w(])`,
        'dgi',
      ),
      confirm: looksRandom,
    },
  ],
  personal: [
    { pattern: /(?<![\p{L}\d._%+-])[\p{L}\d._%+-]{1,64}@(?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24}/dgu },
    { pattern: /(?<![\w+])(?:\+[1-9](?:[ ().-]{0,2}\d){8,14}|\(\d{3}\) ?\d{3}-\d{4}|\d{3}-\d{3}-\d{4})(?!\w)/dg },
    { pattern: /(?<![\w-])\d{3}-\d{2}-\d{4}(?![\w-])/dg },
    { pattern: /(?<![\w.-])[2-6](?:[ -]?\d){13,18}(?![\w-])/dg, confirm: passesLuhn },
    { pattern: /\b[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b/dg, confirm: isIban },
  ],
};

export function findAll(detectors: readonly Detector[], text: string): Span[] {
  return detectors.flatMap(({ pattern, confirm }) =>
    [...text.matchAll(pattern)].flatMap((match): Span[] => {
      const found = match[1] ?? match[0];
      const span = match.indices?.[1] ?? match.indices?.[0];
      return span && found && (confirm?.(found) ?? true) ? [span] : [];
    }),
  );
}
