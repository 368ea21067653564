import { MAX_UPLOAD_BYTES } from '@protocol/agents/agent-limits.ts';
import type { Attachment } from '@protocol/agents/agents.ts';
import { tryTo } from '@/_ui/index.ts';
import { addToDraft } from './drafts.ts';

function read(file: File): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    if (file.size > MAX_UPLOAD_BYTES) throw new Error('It is over 5 MB. Make it smaller.');
    const reader = new FileReader();
    reader.onload = (): void =>
      resolve({ kind: 'upload', label: file.name, data: String(reader.result).split(',').at(-1) ?? '' });
    reader.onerror = (): void => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Attaches files that were pasted, dropped or chosen. */
export async function attachFiles(draftKey: string, files: File[]): Promise<void> {
  for (const file of files) {
    const attachment = await tryTo(`attach ${file.name}`, read(file));
    if (attachment) addToDraft(draftKey, { attachments: [attachment] });
  }
}
