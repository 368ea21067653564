import type { FormFacts, Trigger } from '../page/api.ts';
import { spaceWords } from '../page/secret-words.ts';
import { CONSEQUENCES, type Consequence, DECLINING, HARMLESS } from './words.ts';

/** A link with more words than this is a headline. */
const MAX_LINK_WORDS = 4;
const LETTER = /\p{L}/u;
/** An address that is itself the order to delete. */
const DELETING_ADDRESS = /[/=](delete|destroy|remove|trash)(\.php)?\/?([?&]|$)/i;

export function consequenceOfWords(text: string): Consequence | undefined {
  // Full-width letters and soft hyphens read the same to a person.
  const words = text.normalize('NFKC').replace(/\p{Cf}/gu, '');
  return (Object.keys(CONSEQUENCES) as Consequence[]).find((kind) => CONSEQUENCES[kind].test(words));
}

/** Class names and addresses say `post` and `publish` of much that only shows things. */
function consequenceOfCode(code: string): Consequence | undefined {
  const kind = consequenceOfWords(spaceWords(code));
  return kind === 'publish' ? undefined : kind;
}

function consequenceOfForm(form: FormFacts, words: string): Consequence | undefined {
  const method = form.method.toLowerCase();
  if (form.hasCard) return 'buy or pay';
  if (method === 'delete') return 'delete';
  if (method === 'dialog' || (form.isSearch && method === 'get')) return undefined;
  const ofAction = consequenceOfCode(form.action.replace(/^\w+:\/\/[^/]*|\?.*/g, ''));
  if (ofAction) return ofAction;
  if (HARMLESS.test(words)) return undefined;
  if (form.showsPrice) return 'buy or pay';
  // HTTP keeps POST for what changes something, whatever the language on the button.
  return form.hasMessage || (method !== 'get' && !form.isSearch) ? 'send' : undefined;
}

/** Following a link mostly leads to a page that asks. Documentation is full of links named `remove()` or `send`. */
function consequenceOfLink(href: string, words: string, hints: string): Consequence | undefined {
  if (/#(?!!?\/)/.test(href) || /\w[.(]\S/.test(words)) return undefined;
  if (DELETING_ADDRESS.test(href) || (!LETTER.test(words) && consequenceOfCode(hints) === 'delete')) return 'delete';
  if (words.split(' ').length > MAX_LINK_WORDS) return undefined;
  const kind = consequenceOfWords(words);
  return kind === 'buy or pay' || kind === 'delete' || kind === consequenceOfWords(spaceWords(href)) ? kind : undefined;
}

/** What setting this off would commit the user to, judged by its words and by the structure around it. */
export function consequenceOf(trigger: Trigger): Consequence | undefined {
  const { words, hints, href, method, question, takesMoney, form } = trigger;
  if (method?.toLowerCase() === 'delete') return 'delete';
  if (href !== undefined && !method) return consequenceOfLink(href, words, hints);
  const hasWords = LETTER.test(words);
  const said = consequenceOfWords(words) ?? (hasWords ? undefined : consequenceOfCode(hints));
  if (said) return said;
  if (/🗑/u.test(words)) return 'delete';
  const ofForm = form && consequenceOfForm(form, words);
  if (ofForm) return ofForm;
  if (takesMoney && !HARMLESS.test(words) && !DECLINING.test(words)) return 'buy or pay';
  if (method && method.toLowerCase() !== 'get' && !HARMLESS.test(words)) return 'send';
  // "Yes" means whatever was asked.
  return question && hasWords && !DECLINING.test(words) && words.length < 30 ? consequenceOfWords(question) : undefined;
}
