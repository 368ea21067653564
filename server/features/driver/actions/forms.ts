import { ToolError } from '../../../protocol/result.ts';
import type { Facts } from '../page/api.ts';
import type { Target } from '../tab/documents.ts';
import { isRefusal, type Visit } from '../tab/visit.ts';
import { confirm, inspect, reach, refuseSecret } from './aim.ts';
import { focus, typeInto } from './keyboard.ts';
import { click } from './pointer.ts';

/** A scripted list is opened, and filtered if it must be, as a user would. */
async function selectScripted(visit: Visit, target: Target, facts: Facts, name: string): Promise<void> {
  const { document } = target;
  const filters = facts.kind === 'line' && !facts.isReadOnly;
  let option = await document.call('findOption', target.id, name, !filters);
  if (isRefusal(option) && !facts.isExpanded) {
    await click(visit, target);
    option = await document.call('findOption', target.id, name, !filters);
  }
  if (isRefusal(option) && filters) {
    await typeInto(visit, target, name);
    option = await document.call('findOption', target.id, name, true);
  }
  const { id, isAmongChosen } = await visit.accepted(target, Promise.resolve(option));
  if (!isAmongChosen) await click(visit, { document, id });
}

export async function select(visit: Visit, target: Target, options: string[]): Promise<void> {
  const { document, id } = target;
  const facts = await inspect(visit, target);
  await refuseSecret(visit, document, facts);
  if (facts.kind === 'select') {
    // A list of actions carries out the one that is chosen.
    const words = options.join(', ');
    await confirm(visit, document, { words, hints: '' }, `Choose "${words}" in ${facts.label}`);
    await focus(visit, target, 'keep');
    visit.checkMayAct();
    await visit.accepted(target, document.call('choose', id, options));
    await visit.settle(document);
  } else if (facts.isList) {
    for (const name of options) await selectScripted(visit, target, await inspect(visit, target), name);
  } else {
    throw new ToolError('VALIDATION_ERROR', `${document.refOf(id)} is no list of options. Click it instead.`);
  }
}

export async function check(visit: Visit, target: Target, checked: boolean): Promise<void> {
  const ref = target.document.refOf(target.id);
  const { kind, isChecked } = await inspect(visit, target);
  if (kind !== 'toggle')
    throw new ToolError('VALIDATION_ERROR', `${ref} is no checkbox, radio button or switch. Click it instead.`);
  if (isChecked === checked) return;
  await click(visit, target);
  const after = await target.document.call('inspect', target.id).catch(() => undefined);
  if (after && !isRefusal(after) && after.isChecked !== checked && visit.pending.length === 0) {
    throw new ToolError(
      'CONFLICT',
      `${ref} was clicked, and is still ${isChecked ? 'checked' : 'unchecked'}. Observe the page.`,
    );
  }
}

/** Sets each field in the way that its kind takes. None is changed unless all of them exist and may be. */
export async function fill(visit: Visit, fields: Record<string, string | boolean>): Promise<void> {
  const planned: { target: Target; facts: Facts; value: string | boolean }[] = [];
  for (const [ref, value] of Object.entries(fields)) {
    const target = await reach(visit, ref);
    const facts = await inspect(visit, target);
    await refuseSecret(visit, target.document, facts);
    if (facts.kind === 'toggle' && !/^(true|false)$/.test(String(value))) {
      throw new ToolError('VALIDATION_ERROR', `${ref} takes true or false.`);
    }
    planned.push({ target, facts, value });
  }
  for (const { target, facts, value } of planned) {
    const isTyped = facts.kind === 'editor' || (/^(line|text)$/.test(facts.kind) && !facts.isReadOnly);
    if (facts.kind === 'toggle' || typeof value === 'boolean') await check(visit, target, String(value) === 'true');
    else if (facts.isList && !isTyped) await select(visit, target, [value]);
    else await typeInto(visit, target, value);
  }
}
