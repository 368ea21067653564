import * as z from 'zod';
import { type Core, defineTool } from '../../core/index.ts';
import { CALLER_KINDS } from '../../protocol/caller.ts';
import { ERROR_CODES } from '../../protocol/result.ts';
import { Nothing } from '../../protocol/schemas.ts';

const AuditRecord = z.object({
  id: z.int(),
  at: z.number(),
  toolName: z.string(),
  callerKind: z.string(),
  callerId: z.string(),
  callerName: z.string(),
  projectId: z.string().nullable(),
  arguments: z.record(z.string(), z.unknown()),
  outcome: z.string(),
  message: z.string().nullable(),
  durationMs: z.int(),
});

export function createAudit({ audit, db }: Core) {
  const tools = {
    audit_list: defineTool({
      description: 'List recorded tool calls, newest first.',
      capabilities: ['owner', 'read'],
      input: z.object({
        callerKinds: z.array(z.enum(CALLER_KINDS)).optional().describe('Only calls by these kinds of caller'),
        callerId: z.string().optional().describe('Only calls by this client or conversation'),
        toolName: z.string().optional().describe('Only tools whose name holds this text'),
        outcome: z
          .enum(['ok', 'failed', ...ERROR_CODES])
          .optional()
          .describe('Only calls that ended so'),
        before: z.int().optional().describe('Only records older than this id, for the next page'),
        limit: z.int().min(1).max(1000).default(100).describe('How many records'),
      }),
      output: z.object({ records: z.array(AuditRecord) }),
      run: async ({ callerKinds, callerId, toolName, outcome, before, limit }) => {
        await audit.flush();
        const rows = await db.auditRecord.findMany({
          where: {
            callerKind: { in: callerKinds },
            // A client's connections have ids that start with its own.
            callerId: { startsWith: callerId },
            toolName: { contains: toolName },
            outcome: outcome === 'failed' ? { not: 'ok' } : outcome,
            id: { lt: before },
          },
          orderBy: { id: 'desc' },
          take: limit,
        });
        return { records: rows.map((row) => ({ ...row, at: row.at.getTime(), arguments: JSON.parse(row.arguments) })) };
      },
    }),
    audit_clear: defineTool({
      description: 'Delete the audit log. The clearing itself is recorded.',
      capabilities: ['owner', 'destructive'],
      input: Nothing,
      output: z.object({ deleted: z.int() }),
      run: async () => {
        await audit.flush();
        return { deleted: (await db.auditRecord.deleteMany()).count };
      },
    }),
  };
  return { tools, topics: {} };
}
