import { CALLER_KINDS, type Caller, isDelegate, isDelegateKind } from '../protocol/caller.ts';
import type { ToolResult } from '../protocol/result.ts';
import type { Logger } from './log.ts';
import { redact } from './redact.ts';
import type { Database, Prisma } from './storage/database.ts';

interface FinishedCall {
  caller: Caller;
  toolName: string;
  /** Absent when the arguments were not valid: those are never logged. */
  input?: Record<string, unknown>;
  unlogged: readonly string[];
  isPrivate?: boolean;
  result: ToolResult;
  durationMs: number;
}

/** Kept for the owner and for delegates apart, so that a day of typing does not push out what an agent did. */
const MAX_RECORDS = 50_000;
const PRUNE_EVERY = 2000;
/** Records are written in batches, which keeps the database off a call's path. */
const FLUSH_MS = 100;

/** The record of every tool call. */
export class Audit {
  private queue: Prisma.AuditRecordCreateManyInput[] = [];
  private timer: NodeJS.Timeout | undefined;
  private writing: Promise<void> = Promise.resolve();
  private sincePruning = PRUNE_EVERY - 100;

  constructor(
    private readonly db: Database,
    private readonly log: Logger,
  ) {}

  record({ caller, toolName, input, unlogged, isPrivate, result, durationMs }: FinishedCall): void {
    // An error can quote the arguments, so it is as private as they are.
    const mayQuote = !isPrivate && unlogged.length === 0;
    const projectId = isDelegate(caller) ? caller.projectId : input?.projectId;
    this.queue.push({
      at: new Date(),
      toolName: toolName.slice(0, 200),
      callerKind: caller.kind,
      callerId: caller.id,
      callerName: caller.name,
      projectId: typeof projectId === 'string' ? projectId : null,
      arguments: JSON.stringify(input && !isPrivate ? redact(input, unlogged) : {}),
      outcome: result.ok ? 'ok' : result.error.code,
      message: !result.ok && mayQuote ? String(redact(result.error.message)) : null,
      durationMs: Math.round(durationMs),
    });
    this.timer ??= setTimeout(() => void this.flush(), FLUSH_MS);
  }

  /** Resolves once every call recorded so far is in the database. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const data = this.queue;
    this.queue = [];
    this.writing = this.writing
      .then(() => this.write(data))
      .catch((error: unknown) => this.log.error({ err: error, lost: data.length }, 'audit records were not written'));
    return this.writing;
  }

  private async write(data: Prisma.AuditRecordCreateManyInput[]): Promise<void> {
    if (data.length === 0) return;
    // Prisma compiles a `createMany` anew for each count of rows, which costs more than the calls that it records.
    await this.db.$executeRaw`
      INSERT INTO AuditRecord (at, toolName, callerKind, callerId, callerName, projectId, arguments, outcome, message, durationMs)
      SELECT value ->> 'at', value ->> 'toolName', value ->> 'callerKind', value ->> 'callerId', value ->> 'callerName',
        value ->> 'projectId', value ->> 'arguments', value ->> 'outcome', value ->> 'message', value ->> 'durationMs'
      FROM json_each(${JSON.stringify(data)})`;
    this.sincePruning += data.length;
    if (this.sincePruning < PRUNE_EVERY) return;
    this.sincePruning = 0;
    const delegates = CALLER_KINDS.filter(isDelegateKind);
    for (const callerKind of [{ in: delegates }, { notIn: delegates }]) {
      const last = await this.db.auditRecord.findFirst({
        where: { callerKind },
        orderBy: { id: 'desc' },
        skip: MAX_RECORDS,
      });
      if (last) await this.db.auditRecord.deleteMany({ where: { callerKind, id: { lte: last.id } } });
    }
  }
}
