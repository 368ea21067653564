import type { Core } from '../../core/index.ts';
import { Spaces } from './spaces.ts';

export type { Spaces };

export async function createSpaces(core: Core) {
  const spaces = new Spaces(core.db);
  await spaces.load();
  return { service: spaces, tools: {}, topics: { spaces: spaces.all, panes: spaces.panes } };
}
