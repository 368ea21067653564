import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { type Caller, isDelegate } from '../../protocol/caller.ts';
import { ToolError } from '../../protocol/result.ts';
import { Id, Nothing, ProjectId, ProjectPath } from '../../protocol/schemas.ts';
import type { Skills } from './skills.ts';

const SkillName = z.string().min(1).max(64).describe('The skill');
const Listed = z.object({
  name: z.string(),
  description: z.string(),
  source: z.enum(['project', 'user']),
  path: z.string(),
  isManual: z.boolean(),
  isOn: z.boolean(),
});

function conversationOf({ kind, id }: Caller): string | undefined {
  return kind === 'agent' ? id : undefined;
}

export const skillTools = (skills: Skills) => ({
  skill_list: defineTool({
    description: 'List the skills: instructions for kinds of task. Load one that fits with skill_load.',
    capabilities: ['read'],
    input: z.object({ projectId: ProjectId }),
    output: z.object({ skills: z.array(Listed.pick({ name: true, description: true })) }),
    run: async ({ projectId }, { caller }) => {
      const off = await skills.switchedOff(conversationOf(caller));
      const found = (await skills.library.scan(projectId)).skills;
      const offered = found.filter(({ name, isManual }) => !off.has(name) && !(isManual && isDelegate(caller)));
      return { skills: offered.map(({ name, description }) => ({ name, description })) };
    },
    render: (output) =>
      output.skills.map(({ name, description }) => `${name}: ${description}`).join('\n') || 'There are none.',
  }),
  skill_load: defineTool({
    description: "Read a skill's instructions, or a file that they name.",
    capabilities: ['read'],
    input: z.object({
      projectId: ProjectId,
      name: SkillName,
      file: ProjectPath.optional().describe("A path in the skill's folder"),
    }),
    output: z.object({ text: z.string() }),
    run: async ({ projectId, name, file }, { caller }) => {
      const skill = await skills.find({ projectId, agentId: conversationOf(caller) }, name);
      if (file) return { text: await skills.library.read(skill.folder, file) };
      if (skill.isManual && isDelegate(caller))
        throw new ToolError('PERMISSION_DENIED', `Only the user starts this skill, by sending /${name}.`);
      return { text: await skills.textOf(skill) };
    },
    render: ({ text }) => text,
  }),
  skill_inspect: defineTool({
    description: 'Show every skill with its folder, and those that could not be read.',
    capabilities: ['owner', 'read'],
    input: z.object({
      projectId: ProjectId.optional(),
      agentId: Id.optional().describe('Also say which are on in this conversation'),
    }),
    output: z.object({
      skills: z.array(Listed),
      problems: z.array(z.object({ path: z.string(), problem: z.string() })),
      library: z.string(),
    }),
    run: async ({ projectId, agentId }) => {
      const [found, off] = await Promise.all([skills.library.scan(projectId), skills.switchedOff(agentId)]);
      return {
        skills: found.skills.map((skill) => Listed.parse({ ...skill, isOn: !off.has(skill.name) })),
        problems: found.problems,
        library: skills.library.ownFolder,
      };
    },
  }),
  skill_switch: defineTool({
    description: 'Switch a skill on or off in one conversation.',
    capabilities: ['owner'],
    input: z.object({
      agentId: Id.describe('The conversation'),
      name: SkillName,
      on: z.boolean().describe('Whether its agent may use the skill'),
    }),
    output: Nothing,
    run: ({ agentId, name, on }) => skills.switch(agentId, name, on).then(() => ({})),
  }),
});
