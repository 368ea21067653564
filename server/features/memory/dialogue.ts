import { type Database, redactText } from '../../core/index.ts';

const SPEAKERS: Record<string, string> = { user: 'User', assistant: 'Agent', question: 'Agent' };

/** Such a sentence is dropped whole, since an agent might copy a mask into a file. */
function withoutCredentials(text: string): string {
  const sentences = text.split(/(?<=\n|[.!?] )/);
  return sentences.filter((sentence) => redactText(sentence) === sentence).join('');
}

/**
 * What the user and the agent said, from entry `seq` on. Attachments and tool results are left out: they may hold what
 * only that conversation was allowed to read.
 */
export async function dialogueOf(db: Database, agentId: string, seq = 0): Promise<string> {
  const entries = await db.transcriptEntry.findMany({
    where: { agentId, seq: { gte: seq }, kind: { in: Object.keys(SPEAKERS) } },
    select: { kind: true, text: true },
    orderBy: { seq: 'asc' },
  });
  return entries
    .flatMap(({ kind, text }) => (text.trim() ? [`${SPEAKERS[kind]}: ${withoutCredentials(text)}`] : []))
    .join('\n\n');
}
