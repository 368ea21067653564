import type { Attachment } from '@protocol/agents/agents.ts';
import type { PickedElement } from '@protocol/browser/browser.ts';
import { currentContext } from '@/_shell/index.ts';
import { toast } from '@/_ui/index.ts';
import { openLatest } from '../open.ts';
import { addToDraft, draftKeyOf } from './drafts.ts';

/** Puts an element that was picked in a browser tab into the composer. */
export async function attachElement({ screenshot, label, ...details }: PickedElement): Promise<void> {
  const { projectId } = currentContext();
  if (!projectId) return void toast('Open a project to talk to an agent');
  const attachments: Attachment[] = [{ kind: 'text', label, text: JSON.stringify(details, null, 1) }];
  if (screenshot) attachments.push({ kind: 'upload', label: `${label}.png`, data: screenshot });
  const pane = await openLatest();
  if (pane) addToDraft(draftKeyOf(pane.key, projectId), { attachments });
}
