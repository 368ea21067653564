import type { Capability } from '../caller.ts';

export const PLUGIN_PANE = 'plugin';
/** Forms are allowed for their `submit` events. The frame's CSP lets none be sent. */
export const PLUGIN_SANDBOX = 'allow-scripts allow-forms';

export type PluginCapability = Exclude<Capability, 'owner'>;
export type Namespace = 'tools' | 'storage' | 'cdp' | 'ai';

/** What a plugin asks for, or what it was given. */
export interface PluginAccess {
  namespaces: Namespace[];
  capabilities: PluginCapability[];
}

interface Wording {
  title: string;
  detail: string;
}

/** Each request, as the user who must decide on it reads it. */
export const ACCESS_WORDING: Record<Namespace | PluginCapability, Wording> = {
  tools: {
    title: "Use Berth's tools",
    detail: 'Those that an agent has, in the project of its tab, as far as its capabilities reach.',
  },
  storage: {
    title: 'See your tabs, and keep data',
    detail: 'The addresses of open and pinned browser tabs, but no private ones, and a small store of its own.',
  },
  cdp: {
    title: 'Inspect pages and run scripts in them',
    detail: "In browser tabs that it claims. Outside the project's own sites, you are asked first.",
  },
  ai: { title: 'Use your model', detail: 'It sends text to your default model, at your cost and under your policies.' },
  read: {
    title: 'Read the project',
    detail: 'Its files, history, logs and pages. Secret files and your terminals still need your leave.',
  },
  'write-files': { title: 'Change files', detail: 'It can create and edit any file of the project without asking.' },
  'run-process': {
    title: 'Run commands',
    detail: 'Without asking. A command can do all that you can on this machine, and reach the network.',
  },
  'control-browser': {
    title: 'Control browser tabs',
    detail: 'It can open any site, click and type, with your logins. That can carry data out. Your site rules hold.',
  },
  network: { title: 'Reach the network', detail: 'It can send whatever it learns to any server.' },
  destructive: { title: 'Delete and discard', detail: 'It can delete files and throw changes away without asking.' },
};

export function itemsOf({ namespaces, capabilities }: PluginAccess): (Namespace | PluginCapability)[] {
  return [...namespaces, ...capabilities];
}

/** The part of `access` that is among `items`. */
export function narrow(access: PluginAccess, items: readonly string[]): PluginAccess {
  return {
    namespaces: access.namespaces.filter((each) => items.includes(each)),
    capabilities: access.capabilities.filter((each) => items.includes(each)),
  };
}
