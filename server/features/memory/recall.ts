import { Mutex } from 'async-mutex';
import * as z from 'zod';
import type { Core } from '../../core/index.ts';
import type { Hit } from '../../protocol/agents/knowledge.ts';
import { Fact } from '../../protocol/agents/memory.ts';
import type { Agents } from '../agent/index.ts';
import { untrusted } from '../driver/index.ts';
import type { Asking, Knowledge } from '../knowledge/index.ts';
import { dialogueOf } from './dialogue.ts';
import { type Facts, sentenceOf } from './facts.ts';

export const Recalled = z.object({
  facts: z.array(Fact),
  passages: z.array(z.object({ agentId: z.string(), title: z.string(), updatedAt: z.number(), text: z.string() })),
  warning: z.string().optional(),
});
export type Recalled = z.infer<typeof Recalled>;

interface Wanted {
  query: string;
  limit: number;
  /** The conversation that asks, which has its own words already. */
  agentId?: string | undefined;
  /** Which passages will do. By default, all that match. */
  accepts?: (hit: Hit) => boolean;
}

type Conversation = Awaited<ReturnType<Agents['conversations']['get']>>;

const CANDIDATES = 60;
const MAX_FACTS = 12;

const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export function renderRecalled({ facts, passages }: Recalled, maxCharacters?: number): string {
  const lines = facts.map((fact) => `- ${sentenceOf(fact)} (${fact.kind}, ${dayOf(fact.createdAt)})`);
  const quotes = passages.map(({ title, updatedAt, text }) => `From "${title}", ${dayOf(updatedAt)}:\n${text}`);
  const known = lines.length > 0 ? [`Facts, which prevail over older passages:\n${lines.join('\n')}`] : [];
  return untrusted([...known, ...quotes].join('\n\n').slice(0, maxCharacters));
}

/** The facts that were found, then those one step away from them in the graph. */
function withNeighbours(found: Fact[], all: Fact[]): Fact[] {
  const endsOf = ({ subject, object }: Fact): string[] => [subject.toLowerCase(), object.toLowerCase()];
  const things = new Set(found.flatMap(endsOf));
  return [...new Set([...found, ...all.filter((fact) => endsOf(fact).some((end) => things.has(end)))])];
}

/** Finds what a project's conversations said, and the facts that hold. */
export class Recall {
  private readonly turn = new Mutex();

  constructor(
    private readonly core: Core,
    private readonly agents: Agents,
    private readonly knowledge: Knowledge,
    private readonly facts: Facts,
  ) {}

  async find(projectId: string, { query, limit, agentId, accepts }: Wanted, asking: Asking): Promise<Recalled> {
    const { conversations, facts } = await this.sourcesOf(projectId);
    if (facts.size === 0 && [...conversations.keys()].every((id) => id === agentId)) return { facts: [], passages: [] };
    const index = await this.knowledge.open(projectId, 'memory');
    const [{ warning, ...prepared }] = await Promise.all([
      index.prepare(query, CANDIDATES, asking),
      this.sync(projectId, agentId),
    ]);
    const hits = await index.indexer.searchNotes({ ...prepared, except: agentId });
    const passages = hits.flatMap((hit) => {
      const from = (accepts?.(hit) ?? true) ? conversations.get(hit.path) : undefined;
      return from ? [{ agentId: from.agentId, title: from.title, updatedAt: from.updatedAt, text: hit.text }] : [];
    });
    const found = hits.flatMap(({ path }) => facts.get(path) ?? []);
    const related = withNeighbours(found, [...facts.values()]);
    return { facts: related.slice(0, MAX_FACTS), passages: passages.slice(0, limit), warning };
  }

  /** Takes what was deleted out of the facts and the index at once, not only at the next recall. */
  async purge(projectId: string): Promise<void> {
    await (this.knowledge.exists(projectId, 'memory') ? this.sync(projectId) : this.facts.list(projectId));
  }

  private async sourcesOf(
    projectId: string,
  ): Promise<{ conversations: Map<string, Conversation>; facts: Map<string, Fact> }> {
    const conversations = await this.agents.conversations.where({ projectId });
    const facts = (await this.facts.list(projectId)).filter(({ supersededBy }) => !supersededBy);
    return {
      conversations: new Map(conversations.map((each) => [each.agentId, each])),
      facts: new Map(facts.map((fact) => [fact.factId, fact])),
    };
  }

  /** The conversation that asks is left as it is: it changes with each message, and is not searched. */
  private sync(projectId: string, askerId?: string): Promise<void> {
    return this.turn.runExclusive(async () => {
      const { conversations, facts } = await this.sourcesOf(projectId);
      const stamps = new Map([...facts].map(([key, fact]) => [key, sentenceOf(fact)]));
      for (const [key, { updatedAt, turn }] of conversations) stamps.set(key, `${updatedAt} ${turn ? 'busy' : 'idle'}`);
      const index = await this.knowledge.open(projectId, 'memory');
      for (const key of await index.indexer.retain(stamps)) {
        if (key === askerId) continue;
        const stamp = stamps.get(key) ?? '';
        await index.indexer.put({ key, stamp, text: facts.has(key) ? stamp : await dialogueOf(this.core.db, key) });
      }
      index.embedPending();
    });
  }
}
