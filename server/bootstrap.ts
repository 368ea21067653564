import type { Core } from './core/index.ts';
import { createAccess } from './features/access/index.ts';
import { createAgent } from './features/agent/index.ts';
import { createApp } from './features/app/index.ts';
import { createAudit } from './features/audit/index.ts';
import { createBrowser } from './features/browser/index.ts';
import { createCheckpoint } from './features/checkpoint/index.ts';
import { createDebug } from './features/debug/index.ts';
import { createDriver } from './features/driver/index.ts';
import { createEditor } from './features/editor/index.ts';
import { createFiles } from './features/files/index.ts';
import { createGit } from './features/git/index.ts';
import { createLanguage } from './features/language/index.ts';
import { createMcp } from './features/mcp/index.ts';
import { createModel } from './features/model/index.ts';
import { createPermission } from './features/permission/index.ts';
import { createProcess } from './features/process/index.ts';
import { createProject } from './features/project/index.ts';
import { createRecovery } from './features/recovery/index.ts';
import { createRun } from './features/run/index.ts';
import { createSettings } from './features/settings/index.ts';
import { createSpaces } from './features/spaces/index.ts';
import { createTerminal } from './features/terminal/index.ts';
import { createWatcher } from './features/watcher/index.ts';

/** Builds every feature, each after those that it uses. This is the only place that knows them all. */
export async function createFeatures(core: Core) {
  const spaces = await createSpaces(core);
  const project = await createProject(core, { spaces: spaces.service });
  const s0 = { spaces: spaces.service, projects: project.service };
  const watcher = await createWatcher(core, s0);
  const s1 = { ...s0, watcher: watcher.service };
  const editor = await createEditor(core, s1);
  const s2 = { ...s1, editor: editor.service };
  const files = await createFiles(core, s2);
  const s3 = { ...s2, files: files.service };
  const language = await createLanguage(core, s3);
  const s4 = { ...s3, language: language.service };
  const process_ = await createProcess(core, s4);
  const s5 = { ...s4, processes: process_.service };
  const terminal = await createTerminal(core, s5);
  const s6 = { ...s5, terminals: terminal.service };
  const checkpoint = await createCheckpoint(core, s6);
  const s7 = { ...s6, checkpoints: checkpoint.service };
  const git = await createGit(core, s7);
  const s8 = { ...s7, git: git.service };
  const browser = await createBrowser(core, s8);
  const s9 = { ...s8, browser: browser.service };
  const driver = await createDriver(core, s9);
  const s10 = { ...s9, driver: driver.service };
  const run = await createRun(core, s10);
  const s11 = { ...s10, run: run.service };
  const model = await createModel(core, s11);
  const s12 = { ...s11, models: model.service };
  const agent = await createAgent(core, s12);
  const s13 = { ...s12, agents: agent.service };
  const debug = await createDebug(core, s13);
  const app = createApp(core);
  const access = createAccess(core);
  const mcp = await createMcp(core, s0);
  const permission = createPermission(core, s0);
  const audit = createAudit(core);
  const settings = createSettings(core);
  const recovery = createRecovery(core);
  return {
    tools: {
      ...spaces.tools,
      ...project.tools,
      ...watcher.tools,
      ...editor.tools,
      ...files.tools,
      ...language.tools,
      ...process_.tools,
      ...terminal.tools,
      ...checkpoint.tools,
      ...git.tools,
      ...browser.tools,
      ...driver.tools,
      ...run.tools,
      ...model.tools,
      ...agent.tools,
      ...debug.tools,
      ...app.tools,
      ...access.tools,
      ...mcp.tools,
      ...permission.tools,
      ...audit.tools,
      ...settings.tools,
      ...recovery.tools,
    },
    topics: {
      ...spaces.topics,
      ...project.topics,
      ...watcher.topics,
      ...editor.topics,
      ...files.topics,
      ...language.topics,
      ...process_.topics,
      ...terminal.topics,
      ...checkpoint.topics,
      ...git.topics,
      ...browser.topics,
      ...driver.topics,
      ...run.topics,
      ...model.topics,
      ...agent.topics,
      ...debug.topics,
      ...app.topics,
      ...access.topics,
      ...permission.topics,
      ...audit.topics,
      ...settings.topics,
      ...recovery.topics,
    },
  };
}
