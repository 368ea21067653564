import { within } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Facts, Focus, KeyRules, Trigger } from '../page/api.ts';
import type { PageDocument } from '../tab/document.ts';
import type { Target } from '../tab/documents.ts';
import type { Visit } from '../tab/visit.ts';
import { checkUnchanged, confirm, reach, reachFocus, refuseSecret, showTouch } from './aim.ts';
import { eventsOf, type Key, keyOfCharacter, MODIFIERS, parseChord } from './keys.ts';

/** Longer text is inserted at once, as a paste is, and only its last character is a key. */
const MAX_KEYED = 40;
/** A key that the page dodges is checked and sent again this many times. */
const MAX_TRIES = 3;
/** A frame that is stuck must not hold up the keyboard for long. It takes no key until it has caught up. */
const GUARD_PATIENCE_MS = 1000;
const LEAVES_A_FIELD = /^(Tab|Enter|Escape)$/;

async function sendKeys(visit: Visit, keys: Key[]): Promise<void> {
  for (const key of keys) {
    visit.checkMayAct();
    await Promise.all(eventsOf(key).map((event) => visit.page.cdp.send('Input.dispatchKeyEvent', event)));
  }
}

/**
 * Keys go to whichever frame has the keyboard when they arrive, so the frames other than `document` are guarded while
 * `send` runs. Resolves to whether one of them stopped a key.
 */
async function guardingFrames(
  visit: Visit,
  document: PageDocument,
  rules: KeyRules,
  send: () => Promise<void>,
): Promise<boolean> {
  const frames = visit.access.delegate ? visit.documents.all().filter((each) => each !== document) : [];
  const inEach = <Value>(work: (frame: PageDocument) => Promise<Value>): Promise<(Value | undefined)[]> =>
    Promise.all(frames.map((frame) => within(GUARD_PATIENCE_MS, work(frame)).catch(() => undefined)));
  const guarded = new Set<PageDocument>();
  await inEach(async (frame) => {
    if (!visit.access.protectsSecrets(await frame.address())) return;
    guarded.add(frame);
    await frame.call('guardKeys', null, rules);
  });
  const lift = (): Promise<unknown[]> => inEach(async (frame) => guarded.has(frame) && frame.call('liftGuard'));
  await send().catch(async (error: unknown) => {
    await lift();
    throw error;
  });
  return (await lift()).includes(true);
}

export async function focus(visit: Visit, target: Target, selection: 'all' | 'end' | 'keep'): Promise<Facts> {
  const { document, id } = target;
  const protects = visit.access.protectsSecrets(await document.address());
  for (let frame = document.parent; frame; frame = frame.document.parent)
    await visit.accepted(target, frame.document.call('uncovered', frame.id));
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

async function sendText(visit: Visit, facts: Facts, text: string, append: boolean): Promise<void> {
  visit.checkMayAct();
  // An editor keeps a selection of its own, which it sets by its own shortcut.
  if (facts.kind === 'editor' && !append) await sendKeys(visit, [parseChord(`${facts.commandKey}+a`)]);
  if (text === '' && !append && !facts.isEmpty) await sendKeys(visit, [parseChord('Backspace')]);
  // In a field of one line, a line break would submit the form.
  const { inserted, keyed } = split(facts.kind === 'line' ? text.replace(/[\r\n]+/g, ' ') : text, facts);
  if (inserted) await visit.page.cdp.send('Input.insertText', { text: inserted });
  await sendKeys(visit, [...keyed].map(keyOfCharacter));
}

export async function typeInto(visit: Visit, target: Target, text: string, append = false): Promise<void> {
  const { document, id } = target;
  const facts = await focus(visit, target, append ? 'end' : 'all');
  await refuseSecret(visit, document, facts);
  if (facts.isNumeric && !/^[\d\s.,e+-]*$/i.test(text))
    throw new ToolError('VALIDATION_ERROR', `${document.refOf(id)} takes only a number.`);
  visit.checkMayAct();
  let missed = false;
  if (facts.kind === 'picker') {
    await visit.accepted(target, document.call('setValue', facts.id, text));
  } else if (facts.kind === 'line' || facts.kind === 'text' || facts.kind === 'editor') {
    missed = await guardingFrames(visit, document, { isExact: false, protectsSecrets: true }, () =>
      sendText(visit, facts, text, append),
    );
  } else {
    const remedy = facts.kind === 'select' ? 'Use browser_select.' : 'Click it, or type into a textbox.';
    throw new ToolError('VALIDATION_ERROR', `${document.refOf(id)} takes no text. ${remedy}`);
  }
  if (!(await visit.settle(document)) && !missed) return;
  throw new ToolError(
    'PERMISSION_DENIED',
    'The page moved the keyboard to a field for a password, a one-time code or a card, and the text was stopped. Ask the user to fill that.',
  );
}

function triggerOf({ key, modifiers }: Key, { kind, onClick, onEnter }: Focus): Trigger | undefined {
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

/** Resolves to whether the key missed: the keyboard can move between the check and the key's arrival. */
async function tryPress(visit: Visit, chord: string, key: Key, isRetry: boolean): Promise<boolean> {
  const protectsSecrets = !LEAVES_A_FIELD.test(key.key);
  let { document, facts } = await reachFocus(visit, isRetry);
  if (protectsSecrets) await refuseSecret(visit, document, facts);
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
  const rules = { isExact: true, protectsSecrets };
  const isGuarded = visit.access.protectsSecrets(await document.address());
  await (isGuarded ? document.call('guardKeys', facts.id, rules) : document.call('watch'));
  const missed = await guardingFrames(visit, document, rules, () => sendKeys(visit, [key]));
  return (await visit.settle(document, /^(Page|Home|End)/.test(key.key) ? 2 : 0)) || missed;
}

async function pressOne(visit: Visit, chord: string, key: Key): Promise<void> {
  for (let tries = 1; await tryPress(visit, chord, key, tries > 1); tries++) {
    if (tries === MAX_TRIES)
      throw new ToolError('CONFLICT', `The page keeps moving the keyboard, so ${chord} was not pressed.`);
  }
}

/** Presses chords one after another, in the element of `ref` or else wherever the keyboard is. */
export async function press(visit: Visit, chords: string, ref?: string): Promise<void> {
  const names = chords === ' ' ? ['Space'] : chords.trim().split(/\s+/);
  const keys = names.map((chord) => [chord, parseChord(chord)] as const);
  if (ref) await focus(visit, await reach(visit, ref), 'keep');
  for (const [chord, key] of keys) await pressOne(visit, chord, key);
}
