import * as z from 'zod';
import { CAPABILITIES } from '../caller.ts';
import type { ToolResult } from '../result.ts';

export const PluginId = z
  .string()
  .max(200)
  .regex(/^[a-z0-9]+([.-][a-z0-9]+)*$/, 'Use lower-case letters and digits, joined by - or .')
  .describe('The plugin');

const distinct = <Item>(items: Item[]): Item[] => [...new Set(items)];
const Title = z.string().trim().min(1).max(200);

export const Namespaces = z.array(z.enum(['tools', 'storage', 'cdp', 'ai'])).overwrite(distinct);
export const Capabilities = z.array(z.enum(CAPABILITIES).exclude(['owner'])).overwrite(distinct);
const Access = z.object({ namespaces: Namespaces, capabilities: Capabilities });

/** `plugin.json`. */
export const Manifest = z.object({
  id: PluginId,
  name: Title,
  version: z.string().regex(/^\d+\.\d+\.\d+([-+][\w.+-]{1,60})?$/, 'Give a version such as 1.0.0'),
  description: z.string().max(500).optional(),
  entry: z
    .string()
    .regex(/\.html?$/, 'Name an HTML file')
    .overwrite((path) => path.replace(/^\.\//, '')),
  namespaces: Namespaces.default([]),
  capabilities: Capabilities.default([]),
  commands: z
    .array(z.object({ id: z.string().regex(/^[\w.-]{1,64}$/), title: Title }))
    .max(20)
    .default([]),
});
export type Manifest = z.infer<typeof Manifest>;

export const Plugin = z.object({
  pluginId: z.string(),
  name: z.string(),
  version: z.string(),
  status: z.enum(['needs-approval', 'enabled', 'disabled']),
  description: z.string(),
  source: z.string(),
  isServedLive: z.boolean(),
  commands: z.array(z.object({ id: z.string(), title: z.string() })),
  requested: Access,
  approved: Access,
  /** The requests on which the user has not decided yet. */
  unreviewed: z.array(z.string()),
  /** Changes whenever its open tabs must start afresh. */
  revision: z.string(),
});
export type Plugin = z.infer<typeof Plugin>;

/** From a plugin's page. Nothing in it says which plugin that is: the channel does. */
export const BridgeRequest = z.union([
  z.object({ id: z.int(), method: z.string().max(100), params: z.unknown().optional() }),
  z.object({ cancel: z.int() }),
]);
export type BridgeRequest = z.infer<typeof BridgeRequest>;

export interface CdpEvent {
  tabId: string;
  method: string;
  params: unknown;
}

/** To a plugin's page. The last two come from the workbench, the rest from the server. */
export type BridgeMessage =
  | { id: number; result: ToolResult }
  | { id: number; output: string }
  | { cdp: CdpEvent }
  | { theme: { name: 'light' | 'dark'; tokens: Record<string, string> } }
  | { command: string };

/** What a plugin's page tells the workbench itself. */
export interface FrameSignal {
  berthPlugin: 'hello' | 'palette';
}
