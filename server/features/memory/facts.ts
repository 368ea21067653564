import { Mutex } from 'async-mutex';
import { Channel, type Core, newId } from '../../core/index.ts';
import type { Fact, Statement } from '../../protocol/agents/memory.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Agents } from '../agent/index.ts';

const MAX_FACTS = 5000;

export interface NewFact extends Statement {
  agentId?: string | undefined;
  quote?: string | undefined;
  /** The ids of the facts that it contradicts. */
  supersedes: string[];
}

export function sentenceOf({ subject, relation, object }: Statement): string {
  return `${subject} ${relation} ${object}`;
}

/** Each project's graph: things, tied by relations to other things and to values. */
export class Facts {
  /** Scoped by project. */
  readonly changes = new Channel<null>();
  private readonly turn = new Mutex();

  constructor(
    private readonly core: Core,
    private readonly agents: Agents,
  ) {}

  /** Newest first. A fact whose conversation is gone is deleted here, so not even a crash lets it outlive that. */
  list(projectId: string): Promise<Fact[]> {
    return this.turn.runExclusive(() => this.read(projectId));
  }

  /** Resolves to its id, which is an earlier fact's if that says the same. */
  add(projectId: string, { supersedes, agentId, quote, ...statement }: NewFact): Promise<string> {
    return this.turn.runExclusive(async () => {
      const { db } = this.core;
      const facts = await this.read(projectId);
      const said = sentenceOf(statement).toLowerCase();
      const same = facts.find((fact) => !fact.supersededBy && sentenceOf(fact).toLowerCase() === said);
      if (!same && facts.length >= MAX_FACTS)
        throw new ToolError('LIMIT_EXCEEDED', `A project keeps ${MAX_FACTS} facts. Delete some in the Memory pane.`);
      const factId = same?.factId ?? newId('fact');
      const data = { ...statement, factId, projectId, agentId: agentId ?? null, quote: quote ?? null };
      await db.$transaction([
        ...(same ? [] : [db.memoryFact.create({ data: { ...data, createdAt: new Date() } })]),
        db.memoryFact.updateMany({
          where: { projectId, supersededBy: null, factId: { in: supersedes, not: factId } },
          data: { supersededBy: factId },
        }),
      ]);
      this.changes.emit(null, projectId);
      return factId;
    });
  }

  async update(factId: string, fields: { [Key in keyof Statement]?: Statement[Key] | undefined }): Promise<void> {
    const projectId = await this.projectOf(factId);
    const data = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
    await this.core.db.memoryFact.updateMany({ where: { factId }, data });
    this.changes.emit(null, projectId);
  }

  /** Resolves to its project. */
  async delete(factId: string): Promise<string> {
    const projectId = await this.projectOf(factId);
    await this.turn.runExclusive(() => this.unlink(projectId, factId));
    return projectId;
  }

  async clear(projectId: string): Promise<void> {
    await this.core.db.memoryFact.deleteMany({ where: { projectId } });
    this.changes.emit(null, projectId);
  }

  private async projectOf(factId: string): Promise<string> {
    const row = await this.core.db.memoryFact.findUnique({ where: { factId } });
    if (!row) throw new ToolError('NOT_FOUND', `There is no fact ${factId}. \`berth memory facts\` lists them.`);
    return row.projectId;
  }

  private async read(projectId: string): Promise<Fact[]> {
    const rows = await this.core.db.memoryFact.findMany({ where: { projectId }, orderBy: { createdAt: 'desc' } });
    if (rows.length === 0) return [];
    const conversations = await this.agents.conversations.where({ projectId });
    const titles = new Map(conversations.map(({ agentId, title }) => [agentId, title]));
    const orphans = rows.filter(({ agentId }) => agentId && !titles.has(agentId));
    for (const { factId } of orphans) await this.unlink(projectId, factId);
    if (orphans.length > 0) return this.read(projectId);
    return rows.map(({ factId, kind, subject, relation, object, agentId, quote, supersededBy, createdAt }) => ({
      ...{ factId, kind: kind as Fact['kind'], subject, relation, object, supersededBy },
      source: agentId ? { agentId, title: titles.get(agentId) ?? '', quote } : null,
      createdAt: createdAt.getTime(),
    }));
  }

  /** What a deleted fact superseded passes to its own successor, or else holds again. */
  private async unlink(projectId: string, factId: string): Promise<void> {
    const { db } = this.core;
    const { supersededBy = null } = (await db.memoryFact.findUnique({ where: { factId } })) ?? {};
    await db.$transaction([
      db.memoryFact.updateMany({ where: { projectId, supersededBy: factId }, data: { supersededBy } }),
      db.memoryFact.deleteMany({ where: { factId } }),
    ]);
    this.changes.emit(null, projectId);
  }
}
