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

export const CALLER_KINDS = ['ui', 'cli', 'script', 'agent', 'mcp', 'plugin'] as const;

export interface Owner {
  kind: 'ui' | 'cli' | 'script';
  id: string;
  name: string;
}

/** An agent or plugin that acts for the user in one project. `id` names its conversation, client or plugin. */
export interface Delegate {
  kind: 'agent' | 'mcp' | 'plugin';
  id: string;
  name: string;
  projectId: string;
  mode: Mode;
  /** When given, it may call only tools whose capabilities are all among these. */
  capabilities?: readonly Capability[];
}

export type Caller = Owner | Delegate;

export const CLI_CALLER: Owner = { kind: 'cli', id: 'cli', name: 'Command line' };

/** A client's connections are callers of their own, with ids of the form `<clientId>.<session>`. */
export function clientIdOf(callerId: string): string {
  return callerId.split('.', 1)[0] ?? callerId;
}

export function isDelegateKind(kind: Caller['kind']): boolean {
  return kind === 'agent' || kind === 'mcp' || kind === 'plugin';
}

export function isDelegate(caller: Caller): caller is Delegate {
  return isDelegateKind(caller.kind);
}
