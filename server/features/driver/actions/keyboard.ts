import { ToolError } from '../../../protocol/result.ts';
import type { Facts, Trigger } from '../page/api.ts';
import type { Target } from '../tab/documents.ts';
import type { Visit } from '../tab/visit.ts';
import { checkUnchanged, confirm, reach, reachFocus, refuseSecret, showTouch } from './aim.ts';
import { eventsOf, type Key, keyOfCharacter, MODIFIERS, parseChord } from './keys.ts';

/** Longer text is inserted at once, as a paste is, and only its last character is a key. */
const MAX_KEYED = 40;
const LEAVES_A_FIELD = /^(Tab|Enter|Escape)$/;

async function sendKeys(visit: Visit, keys: Key[]): Promise<void> {
  for (const key of keys) {
    visit.checkMayAct();
    await Promise.all(eventsOf(key).map((event) => visit.page.cdp.send('Input.dispatchKeyEvent', event)));
  }
}

export async function focus(visit: Visit, target: Target, selection: 'all' | 'end' | 'keep'): Promise<Facts> {
  const { document, id } = target;
  const protects = visit.access.protectsSecrets(await document.address());
  const { box, ...facts } = await visit.accepted(target, document.call('focus', id, selection, protects));
  if (!document.parent) showTouch(visit, box);
  return facts;
}

/** A page that listens for keys gets them. An editor would garble keyed text: it closes brackets, and moves the caret. */
function split(text: string, { kind, hearsKeys }: Facts): { inserted: string; keyed: string } {
  if (!hearsKeys || kind === 'editor') return { inserted: text, keyed: '' };
  if (kind === 'line' && text.length <= MAX_KEYED && /^[ -~]*$/.test(text)) return { inserted: '', keyed: text };
  return /[a-z\d]$/i.test(text)
    ? { inserted: text.slice(0, -1), keyed: text.slice(-1) }
    : { inserted: text, keyed: '' };
}

export async function typeInto(visit: Visit, target: Target, text: string, append = false): Promise<void> {
  const { document, id } = target;
  const facts = await focus(visit, target, append ? 'end' : 'all');
  await refuseSecret(visit, document, facts);
  if (facts.isNumeric && !/^[\d\s.,e+-]*$/i.test(text))
    throw new ToolError('VALIDATION_ERROR', `${document.refOf(id)} takes only a number.`);
  visit.checkMayAct();
  if (facts.kind === 'picker') {
    await visit.accepted(target, document.call('setValue', facts.id, text));
  } else if (facts.kind === 'line' || facts.kind === 'text' || facts.kind === 'editor') {
    // An editor keeps a selection of its own, which it sets by its own shortcut.
    if (facts.kind === 'editor' && !append) await sendKeys(visit, [parseChord(`${facts.commandKey}+a`)]);
    if (text === '' && !append && !facts.isEmpty) await sendKeys(visit, [parseChord('Backspace')]);
    // In a field of one line, a line break would submit the form.
    const { inserted, keyed } = split(facts.kind === 'line' ? text.replace(/[\r\n]+/g, ' ') : text, facts);
    if (inserted) await visit.page.cdp.send('Input.insertText', { text: inserted });
    await sendKeys(visit, [...keyed].map(keyOfCharacter));
  } else {
    const remedy = facts.kind === 'select' ? 'Use browser_select.' : 'Click it, or type into a textbox.';
    throw new ToolError('VALIDATION_ERROR', `${document.refOf(id)} takes no text. ${remedy}`);
  }
  if (await visit.settle(document)) await refuseSecret(visit, document, { ...facts, isSecret: true });
}

function triggerOf({ key, modifiers }: Key, { kind, onClick, onEnter }: Facts): Trigger | undefined {
  const isTyping = kind === 'line' || kind === 'text' || kind === 'editor';
  if (key === ' ') return onClick;
  if (key === 'Delete' && !isTyping) return { words: 'delete', hints: '' };
  if (key !== 'Enter' || (modifiers === MODIFIERS.Shift && isTyping && kind !== 'line')) return undefined;
  // By wide convention, Control+Enter in a message sends it.
  return modifiers & (MODIFIERS.Control | MODIFIERS.Meta) && isTyping ? { words: 'send', hints: '' } : onEnter;
}

function isPaste({ code, modifiers }: Key): boolean {
  return code === 'KeyV'
    ? (modifiers & (MODIFIERS.Control | MODIFIERS.Meta)) !== 0
    : code === 'Insert' && modifiers !== 0;
}

async function pressOne(visit: Visit, chord: string, key: Key): Promise<void> {
  let { document, facts } = await reachFocus(visit);
  if (!LEAVES_A_FIELD.test(key.key)) await refuseSecret(visit, document, facts);
  if (isPaste(key) && visit.access.delegate) {
    throw new ToolError(
      'PERMISSION_DENIED',
      "The clipboard is the user's, and may hold a password. Type the text instead.",
    );
  }
  const trigger = triggerOf(key, facts);
  if (await confirm(visit, document, trigger, `Press ${chord} in ${facts.label}`)) {
    ({ document, facts } = await reachFocus(visit));
    checkUnchanged(trigger, triggerOf(key, facts));
  }
  await document.call('watch');
  await sendKeys(visit, [key]);
  await visit.settle(document, /^(Page|Home|End)/.test(key.key) ? 2 : 0);
}

/** Presses chords one after another, in the element of `ref` or else wherever the keyboard is. */
export async function press(visit: Visit, chords: string, ref?: string): Promise<void> {
  const names = chords === ' ' ? ['Space'] : chords.trim().split(/\s+/);
  const keys = names.map((chord) => [chord, parseChord(chord)] as const);
  if (ref) await focus(visit, await reach(visit, ref), 'keep');
  for (const [chord, key] of keys) await pressOne(visit, chord, key);
}
