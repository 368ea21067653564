import type { Core } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Agents } from '../agent/index.ts';
import type { Library, Skill } from './library.ts';

/** The list in an agent's prompt gets about this many characters. Descriptions are shortened to fit. */
const LIST_CHARACTERS = 8000;
const SLASH_COMMAND = /^\s*\/(\S+)\s*(.*)$/s;

export interface Place {
  projectId: string;
  agentId?: string | undefined;
}

/** Skills as one conversation sees them. */
export class Skills {
  constructor(
    private readonly core: Core,
    private readonly agents: Agents,
    readonly library: Library,
  ) {}

  /** What is off in a conversation is off for its workers too. */
  async switchedOff(agentId: string | undefined): Promise<Set<string>> {
    const line: string[] = [];
    for (let id = agentId ?? null; id; id = (await this.agents.conversations.get(id)).parentId) line.push(id);
    const rows = await this.core.db.skillOff.findMany({ where: { agentId: { in: line } } });
    return new Set(rows.map(({ name }) => name));
  }

  async switch(agentId: string, name: string, on: boolean): Promise<void> {
    const { skillOff } = this.core.db;
    const { projectId } = await this.agents.conversations.get(agentId);
    await this.find({ projectId }, name);
    const row = { agentId, name };
    if (on) await skillOff.deleteMany({ where: row });
    else await skillOff.upsert({ where: { agentId_name: row }, create: row, update: {} });
  }

  async find({ projectId, agentId }: Place, name: string): Promise<Skill> {
    const skill = await this.named(projectId, name);
    if (!skill) throw new ToolError('NOT_FOUND', `There is no skill "${name}". skill_list shows them.`);
    return this.checkIsOn(skill, agentId);
  }

  /** Its instructions, and where the files that they speak of are. */
  async textOf(skill: Skill): Promise<string> {
    const files = await this.library.filesOf(skill);
    if (files.length === 0) return skill.body;
    return `${skill.body}\n\nThis skill's folder is ${skill.path}. skill_load reads its files: ${files.join(', ')}`;
  }

  /** For the system prompt. */
  async briefFor({ projectId, agentId }: Required<Place>): Promise<string | undefined> {
    const { skills } = await this.library.scan(projectId);
    if (skills.length === 0) return undefined;
    const off = await this.switchedOff(agentId);
    const offered = skills.filter(({ name, isManual }) => !isManual && !off.has(name));
    if (offered.length === 0) return undefined;
    const room = Math.floor(LIST_CHARACTERS / offered.length);
    return [
      '# Skills',
      "These are the user's instructions for kinds of task. When one fits, load it with skill_load and follow it.",
      ...offered.map(({ name, description }) => `- ${name}: ${description.slice(0, room)}`),
    ].join('\n');
  }

  /** What `/name arguments` stands for. Any other text is left alone: it may be a path, or an ACP agent's command. */
  async expand({ projectId, agentId }: Place, message: string): Promise<{ label: string; text: string } | undefined> {
    const [, name, rest = ''] = SLASH_COMMAND.exec(message) ?? [];
    const skill = name && (await this.named(projectId, name));
    if (!skill) return undefined;
    const text = await this.textOf(await this.checkIsOn(skill, agentId));
    return { label: `/${name}`, text: text.replaceAll('$ARGUMENTS', () => rest.trim()) };
  }

  private async named(projectId: string, name: string): Promise<Skill | undefined> {
    return (await this.library.scan(projectId)).skills.find((each) => each.name === name);
  }

  private async checkIsOn(skill: Skill, agentId: string | undefined): Promise<Skill> {
    if (!(await this.switchedOff(agentId)).has(skill.name)) return skill;
    throw new ToolError('PERMISSION_DENIED', `The skill ${skill.name} is switched off in this conversation.`);
  }
}
