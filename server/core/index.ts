export { bearerOf } from './access/endpoints.ts';
export { readJson } from './access/read-json.ts';
export { Client } from './access/tokens.ts';
export { STAGED_NAME, type Staged, stage, staging, writeAtomic } from './atomic.ts';
export { watchForHang } from './children/hangs.ts';
export { isAnyBusy } from './children/process-table.ts';
export { copyStart } from './copy-start.ts';
export type { Core } from './core.ts';
export { hashSecret, newId, newSecret } from './ids.ts';
export { lazy } from './lazy.ts';
export type { Logger } from './log.ts';
export { mapInParallel } from './parallel.ts';
export type { Site, Subject } from './permissions/policy.ts';
export { isInGitFolder, isSecretPath } from './permissions/secrets.ts';
export { redactText } from './redact.ts';
export type { Setting } from './settings.ts';
export { Channel } from './state/channel.ts';
export { Collection } from './state/collection.ts';
export { type Dispose, Emitter } from './state/emitter.ts';
export type { Database, Prisma } from './storage/database.ts';
export { jsonSchemaOf } from './tools/catalogue.ts';
export { ToolRegistry, type WriteAttempt } from './tools/registry.ts';
export {
  defineTool,
  isReadOnly,
  type ModelContent,
  renderForModel,
  type Tool,
  type ToolContext,
} from './tools/tool.ts';
export { within } from './within.ts';
