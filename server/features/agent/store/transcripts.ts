import { Channel, type Database } from '../../../core/index.ts';
import type { TranscriptEvent } from '../../../protocol/agents/agents.ts';
import { Transcript } from './transcript.ts';

/** SQLite folds the case of ASCII only, so each letter is spelt out in both. */
function anyCaseGlob(query: string): string {
  const classOf = (character: string): string => {
    const cases = [character.toLowerCase(), character.toUpperCase()].filter((each) => [...each].length === 1);
    return /[\p{L}*?[]/u.test(character) ? `[${character}${cases.join('')}]` : character;
  };
  return `*${[...query].map(classOf).join('')}*`;
}

/** Every conversation's transcript, and the channel on which they change, scoped by conversation. */
export class Transcripts {
  readonly events = new Channel<TranscriptEvent>({ backlog: 200 });
  private readonly loaded = new Map<string, Promise<Transcript>>();

  constructor(private readonly db: Database) {}

  of(agentId: string): Promise<Transcript> {
    const transcript = this.loaded.get(agentId) ?? Transcript.load(this.db, this.events, agentId);
    this.loaded.set(agentId, transcript);
    return transcript;
  }

  forget(agentId: string): void {
    this.loaded.delete(agentId);
  }

  /** The project's conversations in which the user or the agent said this. */
  async mentioning(projectId: string, query: string): Promise<Set<string>> {
    const rows = await this.db.$queryRaw<{ agentId: string }[]>`
      SELECT agentId FROM Conversation c WHERE projectId = ${projectId} AND EXISTS (
        SELECT 1 FROM TranscriptEntry e
        WHERE e.agentId = c.agentId AND kind IN ('user', 'assistant') AND text GLOB ${anyCaseGlob(query)})`;
    return new Set(rows.map(({ agentId }) => agentId));
  }
}
