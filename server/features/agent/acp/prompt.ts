import type { ContentBlock } from '@agentclientprotocol/sdk';
import { clip, MAX_ATTACHED_CHARACTERS } from '../limits.ts';
import { messageText } from '../turns/message-text.ts';
import type { Turn } from '../turns/turn.ts';
import { SERVER_NAME } from './berth-tool.ts';

const MAX_RECAP_CHARACTERS = 40_000;
const ORIENTATION = `You work inside Berth. Read, search and change the project, run commands and use the browser through the tools of the "${SERVER_NAME}" MCP server, with paths relative to the project. If it has an AGENTS.md or CLAUDE.md, read that first.`;
const RESUMED =
  'Berth restarted during this turn. Your last action may or may not have taken effect: check before you repeat it, then finish the request.';

/** The turn's request, after whatever of the conversation this session has not heard. */
export async function promptFor({ transcript, state, record }: Turn, seesImages: boolean): Promise<ContentBlock[]> {
  const heardSeq = record.launch?.heardSeq ?? 0;
  const unheard = await transcript.from(Math.min(heardSeq + 1, state.seq));
  const request = unheard.find(({ seq }) => seq === state.seq);
  if (request?.kind !== 'user') return [{ type: 'text', text: RESUMED }];
  const recap = unheard
    .filter(({ seq, kind }) => seq < state.seq && (kind === 'user' || kind === 'assistant'))
    .map(({ kind, text }) => `${kind === 'user' ? 'User' : 'You'}: ${text}`)
    .join('\n');
  const notes = [
    heardSeq === 0 && record.acp?.isGoverned && ORIENTATION,
    recap && `The conversation before this message:\n${clip(recap, MAX_RECAP_CHARACTERS)}`,
    state.resumes > 0 && RESUMED,
    messageText({ ...request, text: '' }, MAX_ATTACHED_CHARACTERS),
  ].filter(Boolean);
  // The user's words stand first and alone, since agents look there for a slash command.
  const blocks: ContentBlock[] = [request.text, notes.join('\n\n')]
    .filter(Boolean)
    .map((text) => ({ type: 'text', text }));
  for (const { imageId, label } of request.attached) {
    const image = imageId === undefined ? null : await transcript.image(imageId);
    if (image)
      blocks.push(
        seesImages
          ? { type: 'image', ...image }
          : { type: 'text', text: `[The image ${label} was attached, which you cannot see.]` },
      );
  }
  return blocks;
}
