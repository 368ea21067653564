import type { WebSocket } from 'ws';
import * as z from 'zod';
import { type Core, type Tool, ToolRegistry } from '../../../core/index.ts';
import { type BridgeMessage, BridgeRequest } from '../../../protocol/access/plugin.ts';
import type { Delegate } from '../../../protocol/caller.ts';
import type { ErrorCode, ToolProgress, ToolResult } from '../../../protocol/result.ts';
import type { Space } from '../../../protocol/workbench/spaces.ts';
import { callerIdOf, type Installed } from '../plugins.ts';

const MAX_CALLS_AT_ONCE = 100;
const CLOSE_PROTOCOL_ERROR = 1002;
const ToolCall = z.object({ name: z.string().max(200), args: z.unknown().optional() });

function parse(data: string): BridgeRequest | undefined {
  try {
    return BridgeRequest.parse(JSON.parse(data));
  } catch {
    return undefined;
  }
}

/** One tab of a plugin. Who is calling, and with what authority, is fixed when its channel is handed out. */
export class Session {
  readonly pluginId: string;
  readonly caller: Delegate;
  private readonly life = new AbortController();
  readonly signal = this.life.signal;
  private readonly calls = new Map<number, AbortController>();
  /** The methods of `storage`, `cdp` and `ai`: checked and audited as tools are, and offered to nobody else. */
  private readonly methods: ToolRegistry;

  constructor(
    private readonly core: Core,
    private readonly plugin: Installed,
    readonly space: Space,
    private readonly socket: WebSocket,
  ) {
    const { id, name } = plugin.manifest;
    const { capabilities } = plugin.approved;
    this.pluginId = id;
    this.caller = {
      kind: 'plugin',
      id: callerIdOf(id),
      name,
      projectId: space.projectId ?? '',
      mode: 'auto',
      capabilities,
    };
    this.methods = new ToolRegistry(core.permissions, core.audit, core.log);
    this.methods.vetoes.push(...core.registry.vetoes);
    socket.on('message', (data) => void this.hear(parse(String(data))));
    socket.once('close', () => this.end());
  }

  /** Each is named `plugin_<namespace>_<method>`. */
  offer(methods: Record<string, Tool>): void {
    this.methods.register(methods);
  }

  send(message: BridgeMessage): void {
    if (!this.signal.aborted) this.socket.send(JSON.stringify(message));
  }

  end(code?: number): void {
    this.life.abort();
    for (const call of this.calls.values()) call.abort();
    this.socket.close(code);
  }

  private async hear(request: BridgeRequest | undefined): Promise<void> {
    if (this.signal.aborted) return;
    if (request && 'cancel' in request) return this.calls.get(request.cancel)?.abort();
    if (!request || this.calls.has(request.id)) return this.end(CLOSE_PROTOCOL_ERROR);
    const { id, method, params } = request;
    const call = new AbortController();
    this.calls.set(id, call);
    const onProgress = ({ output }: ToolProgress): void => {
      if (output) this.send({ id, output });
    };
    const result = await this.perform(method, params, { signal: call.signal, onProgress });
    this.calls.delete(id);
    this.send({ id, result });
  }

  private async perform(
    method: string,
    params: unknown,
    options: Parameters<ToolRegistry['call']>[3],
  ): Promise<ToolResult> {
    const { caller, core } = this;
    const toolName = `plugin_${method.replace('.', '_')}`;
    const refuse = (code: ErrorCode, message: string): ToolResult => {
      const result = { ok: false, error: { code, message } } as const;
      core.audit.record({ caller, toolName, unlogged: [], result, durationMs: 0 });
      return result;
    };
    if (!this.plugin.approved.namespaces.some((each) => method.startsWith(`${each}.`)))
      return refuse('PERMISSION_DENIED', `The user has not approved the ${method.split('.')[0]} namespace.`);
    if (this.calls.size > MAX_CALLS_AT_ONCE)
      return refuse(
        'LIMIT_EXCEEDED',
        `A plugin's tab may run ${MAX_CALLS_AT_ONCE} calls at once. Wait for some to end.`,
      );
    if (method === 'tools.list') return { ok: true, content: core.registry.catalogue(caller) };
    if (method === 'tools.call') {
      const { data } = ToolCall.safeParse(params);
      if (data) return core.registry.call(caller, data.name, data.args, options);
      return refuse('VALIDATION_ERROR', "Give a tool's name, and then its arguments.");
    }
    if (!this.methods.find(toolName)) return refuse('UNKNOWN_TOOL', `There is no method ${method}.`);
    // What a namespace itself reads was approved with it. The `read` capability is for the project's tools.
    return this.methods.call(
      { ...caller, capabilities: [...(caller.capabilities ?? []), 'read'] },
      toolName,
      params,
      options,
    );
  }
}
