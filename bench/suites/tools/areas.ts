import { agents } from './areas/agents.ts';
import { app } from './areas/app.ts';
import { driver } from './areas/driver.ts';
import { editor } from './areas/editor.ts';
import { extensions } from './areas/extensions.ts';
import { files } from './areas/files.ts';
import { checkpoints, git } from './areas/git.ts';
import { knowledge } from './areas/knowledge.ts';
import { language } from './areas/language.ts';
import { models } from './areas/models.ts';
import { processes } from './areas/processes.ts';
import { spaces } from './areas/spaces.ts';
import { tabs } from './areas/tabs.ts';
import { attempts, worktrees } from './areas/worktrees.ts';
import type { Area } from './stage.ts';

export const AREAS: Record<string, Area> = {
  spaces: { setUp: spaces, files: 100 },
  editor: { setUp: editor, files: 500 },
  files: { setUp: files, files: 500 },
  language: { setUp: language, files: 0 },
  processes: { setUp: processes, files: 500 },
  checkpoints: { setUp: checkpoints, files: 500 },
  git: { setUp: git, files: 500 },
  worktrees: { setUp: worktrees, files: 200 },
  attempts: { setUp: attempts, files: 200 },
  tabs: { setUp: tabs, files: 100 },
  driver: { setUp: driver, files: 10 },
  models: { setUp: models, files: 10 },
  agents: { setUp: agents, files: 500 },
  knowledge: { setUp: knowledge, files: 500 },
  extensions: { setUp: extensions, files: 10 },
  app: { setUp: app, files: 100 },
};

/** The tools that cannot be measured here, each with its reason. */
export const EXCUSED: Record<string, string> = {
  template_prewarm: 'is left out: its time is that of `npm install` from a registry.',
};
