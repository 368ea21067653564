export const CAPABILITIES = [
  'read',
  'write-files',
  'run-process',
  'control-browser',
  'network',
  'destructive',
  'owner',
] as const;
export type Capability = (typeof CAPABILITIES)[number];

export const MODES = ['readOnly', 'ask', 'auto'] as const;
export type Mode = (typeof MODES)[number];

export const CALLER_KINDS = ['ui', 'cli', 'script', 'agent', 'mcp'] as const;

export interface Owner {
  kind: 'ui' | 'cli' | 'script';
  id: string;
  name: string;
}

/** An agent that acts for the user in one project. `id` names its conversation or its MCP client. */
export interface Delegate {
  kind: 'agent' | 'mcp';
  id: string;
  name: string;
  projectId: string;
  mode: Mode;
}

export type Caller = Owner | Delegate;

export const CLI_CALLER: Owner = { kind: 'cli', id: 'cli', name: 'Command line' };

/** A client's connections are callers of their own, with ids of the form `<clientId>.<session>`. */
export function clientIdOf(callerId: string): string {
  return callerId.split('.', 1)[0] ?? callerId;
}

export function isDelegateKind(kind: Caller['kind']): boolean {
  return kind === 'agent' || kind === 'mcp';
}

export function isDelegate(caller: Caller): caller is Delegate {
  return isDelegateKind(caller.kind);
}
