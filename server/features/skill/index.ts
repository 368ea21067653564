import type { Core } from '../../core/index.ts';
import type { Agents } from '../agent/index.ts';
import type { Editor } from '../editor/index.ts';
import type { Projects } from '../project/index.ts';
import { Library } from './library.ts';
import { Skills } from './skills.ts';
import { skillTools } from './tools.ts';

export function createSkill(
  core: Core,
  { projects, editor, agents }: { projects: Projects; editor: Editor; agents: Agents },
) {
  const skills = new Skills(core, agents, new Library(core, projects, editor));
  agents.briefs.add((conversation) =>
    (conversation.allowedTools?.includes('skill_load') ?? true) ? skills.briefFor(conversation) : undefined,
  );
  agents.expansions.add((conversation, text) => skills.expand(conversation, text));
  agents.deleted.on(({ agentId }) => {
    core.db.skillOff
      .deleteMany({ where: { agentId } })
      .catch((err: unknown) => core.log.warn({ err }, 'skill switches were left behind'));
  });
  return { service: skills, tools: skillTools(skills), topics: {} };
}
