import * as z from 'zod';
import { CALLER_KINDS } from '../caller.ts';

export const NeedKind = z.enum([
  'write',
  'secret',
  'command',
  'dev-servers',
  'terminal',
  'site-read',
  'site-control',
  'site-script',
  'site-action',
  'network',
  'tool',
  'own-tool',
  'connect',
]);
export type NeedKind = z.infer<typeof NeedKind>;

/** One thing that a call needs leave for. The target is a path, command, origin, id or tool name. */
export const Need = z.object({ kind: NeedKind, target: z.string().max(100_000) });
export type Need = z.infer<typeof Need>;

export const SiteRule = z.enum(['ask', 'read', 'control', 'none']);
export type SiteRule = z.infer<typeof SiteRule>;

/** What a permission card shows besides the needs themselves. */
export const Preview = z.object({
  summary: z.string().optional(),
  /** A unified diff. */
  diff: z.string().optional(),
  /** A script, or text about to be typed. */
  code: z.string().optional(),
});
export type Preview = z.infer<typeof Preview>;

export const Lasts = z.enum(['once', 'conversation', 'project']);
export type Lasts = z.infer<typeof Lasts>;

export const PermissionRequest = z.object({
  requestId: z.string(),
  toolName: z.string(),
  caller: z.object({ kind: z.enum(CALLER_KINDS), id: z.string(), name: z.string() }),
  projectId: z.string(),
  needs: z.array(Need),
  site: z.object({ origin: z.string(), own: z.boolean() }).optional(),
  preview: Preview,
  expiresAt: z.number(),
});
export type PermissionRequest = z.infer<typeof PermissionRequest>;

export const Grant = Need.extend({
  grantId: z.string(),
  projectId: z.string(),
  /** The one delegate that holds it, or null for every delegate of the project. */
  callerId: z.string().nullable(),
  callerName: z.string(),
  lasts: Lasts.exclude(['once']),
  createdAt: z.number(),
});
export type Grant = z.infer<typeof Grant>;
