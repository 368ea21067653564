import type { Core } from '../../core/index.ts';
import { defineWorkbenchSettings } from './settings.ts';
import { Spaces } from './spaces.ts';
import { spaceTools } from './tools.ts';

export type { Spaces };

export async function createSpaces(core: Core) {
  defineWorkbenchSettings(core);
  const spaces = new Spaces(core.db);
  await spaces.load();
  const topics = { spaces: spaces.all, panes: spaces.panes, layouts: spaces.layouts, paneCues: spaces.cues };
  return { service: spaces, tools: spaceTools(spaces), topics };
}
