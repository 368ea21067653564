import type { EntryOf } from '../../../protocol/agents/agents.ts';
import { clip } from '../limits.ts';

/** The user's message as a model reads it. Each attachment, and the context, is cut to `limit` characters. */
export function messageText({ text, attached, context }: EntryOf<'user'>, limit: number): string {
  const attachments = attached
    .filter((each) => each.text !== undefined)
    .map((each) => {
      const tag = each.isInstruction ? 'instructions' : 'attachment';
      return `<${tag} name=${JSON.stringify(each.label)}>\n${clip(each.text ?? '', limit)}\n</${tag}>`;
    });
  const workbench = context && `<workbench>\n${clip(context, limit)}\n</workbench>`;
  return [text, ...attachments, workbench].filter(Boolean).join('\n\n');
}
