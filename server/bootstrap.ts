import { Assembly } from './core/assembly.ts';
import type { Core } from './core/index.ts';
import { createAccess } from './features/access/index.ts';
import { createAgent } from './features/agent/index.ts';
import { createApp } from './features/app/index.ts';
import { createAttempt } from './features/attempt/index.ts';
import { createAudit } from './features/audit/index.ts';
import { createBrowser } from './features/browser/index.ts';
import { createCheckpoint } from './features/checkpoint/index.ts';
import { createConnector } from './features/connector/index.ts';
import { createDebug } from './features/debug/index.ts';
import { createDesktop } from './features/desktop/index.ts';
import { createDocument } from './features/document/index.ts';
import { createDriver } from './features/driver/index.ts';
import { createEditor } from './features/editor/index.ts';
import { createFiles } from './features/files/index.ts';
import { createGit } from './features/git/index.ts';
import { createKnowledge } from './features/knowledge/index.ts';
import { createLanguage } from './features/language/index.ts';
import { createMcp } from './features/mcp/index.ts';
import { createMemory } from './features/memory/index.ts';
import { createModel } from './features/model/index.ts';
import { createPermission } from './features/permission/index.ts';
import { createPlugin } from './features/plugin/index.ts';
import { createPolicy } from './features/policy/index.ts';
import { createProcess } from './features/process/index.ts';
import { createProject } from './features/project/index.ts';
import { createProxy } from './features/proxy/index.ts';
import { createRecovery } from './features/recovery/index.ts';
import { createResearch } from './features/research/index.ts';
import { createRun } from './features/run/index.ts';
import { createSettings } from './features/settings/index.ts';
import { createSkill } from './features/skill/index.ts';
import { createSpaces } from './features/spaces/index.ts';
import { createTerminal } from './features/terminal/index.ts';
import { createUsage } from './features/usage/index.ts';
import { createWatcher } from './features/watcher/index.ts';
import { createWorker } from './features/worker/index.ts';

/** Every feature, each after those that it uses. This is the only place that knows them all. */
const features = new Assembly()
  .add('spaces', createSpaces)
  .add('projects', createProject)
  .add('watcher', createWatcher)
  .add('editor', createEditor)
  .add('files', createFiles)
  .add('language', createLanguage)
  .add('processes', createProcess)
  .add('terminals', createTerminal)
  .add('checkpoints', createCheckpoint)
  .add('git', createGit)
  .add('browser', createBrowser)
  .add('driver', createDriver)
  .add('run', createRun)
  .add('models', createModel)
  .add('usage', createUsage)
  .add('policy', createPolicy)
  .add('proxy', createProxy)
  .add('agents', createAgent)
  .add('desktop', createDesktop)
  .add('knowledge', createKnowledge)
  .add('memory', createMemory)
  .add('plugin', createPlugin)
  .add('attempt', createAttempt)
  .add('worker', createWorker)
  .add('research', createResearch)
  .add('skill', createSkill)
  .add('connector', createConnector)
  .add('document', createDocument)
  .add('debug', createDebug)
  .add('app', createApp)
  .add('access', createAccess)
  .add('mcp', createMcp)
  .add('permission', createPermission)
  .add('audit', createAudit)
  .add('settings', createSettings)
  .add('recovery', createRecovery);

export async function createFeatures(core: Core): ReturnType<typeof features.build> {
  const built = await features.build(core);
  built.services.debug.inspect(built.topics);
  return built;
}
