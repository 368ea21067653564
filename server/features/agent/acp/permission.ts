import type { RequestPermissionRequest, RequestPermissionResponse, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Core } from '../../../core/index.ts';
import { failureOf, ToolError, type ToolResult } from '../../../protocol/result.ts';
import type { Turn } from '../turns/turn.ts';
import { berthToolOf } from './berth-tool.ts';
import { diffOf, type TurnUpdates } from './updates.ts';

const TOOL_NAME = 'acp_request_permission';
const HARMLESS_KINDS = new Set(['read', 'search', 'think']);

/** Berth cannot see what an agent's own tool will really do, so the user is asked in every mode. */
async function askUser({ permissions, registry }: Core, turn: Turn, call: ToolCallUpdate): Promise<void> {
  const { caller } = turn;
  if (permissions.suspension) throw new ToolError('PERMISSION_DENIED', permissions.suspension);
  if (caller.mode === 'readOnly' && !HARMLESS_KINDS.has(call.kind ?? '')) {
    throw new ToolError('PERMISSION_DENIED', 'The conversation is in read-only mode.');
  }
  const diff = diffOf(call.content);
  const code = call.rawInput === undefined ? undefined : JSON.stringify(call.rawInput, null, 2);
  const needs = [{ kind: 'own-tool', target: (call.title ?? call.name ?? 'unnamed').slice(0, 2000) } as const];
  const summary = `${caller.name} would do this itself, outside Berth's tools.`;
  await permissions.ask(
    { caller, toolName: TOOL_NAME, needs, preview: diff ? { summary, diff } : { summary, code } },
    turn.signal,
    () => {},
  );
  if (!HARMLESS_KINDS.has(call.kind ?? '')) (await registry.writeGate({ caller, signal: turn.signal }))?.();
}

/** Approves a call to one of Berth's own tools, which the registry then gates. Anything else is the user's to decide. */
export async function answerPermission(
  core: Core,
  updates: TurnUpdates | undefined,
  { toolCall, options }: RequestPermissionRequest,
): Promise<RequestPermissionResponse> {
  // Never "always": the agent would remember it, and not ask again.
  const choose = (kind: 'allow_once' | 'reject_once'): RequestPermissionResponse => {
    const option = options.find((each) => each.kind === kind);
    return {
      outcome:
        option && !updates?.turn.signal.aborted
          ? { outcome: 'selected', optionId: option.optionId }
          : { outcome: 'cancelled' },
    };
  };
  if (!updates) return choose('reject_once');
  const { turn } = updates;
  const call = updates.merge(toolCall);
  const name = berthToolOf(call, turn.record.launch?.preset);
  if (name !== undefined && core.registry.find(name)) return choose('allow_once');

  const startedAt = performance.now();
  const result = await askUser(core, turn, call).then(
    (): ToolResult => ({ ok: true, content: {} }),
    (error: unknown): ToolResult => ({ ok: false, error: failureOf(error) }),
  );
  const input = { title: call.title, kind: call.kind };
  core.audit.record({
    caller: turn.caller,
    toolName: TOOL_NAME,
    input,
    unlogged: [],
    result,
    durationMs: performance.now() - startedAt,
  });
  if (!result.ok) updates.showRefusal(call.toolCallId, `${result.error.code}: ${result.error.message}`);
  return choose(result.ok ? 'allow_once' : 'reject_once');
}
