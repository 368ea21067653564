import { parse } from 'node:path';
import { newId } from '../../../core/index.ts';
import { clientIdOf, type Mode } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Models } from '../../model/index.ts';
import type { Projects } from '../../project/index.ts';
import { PRESETS, type PresetId, programOf, recognise } from '../acp/presets.ts';
import type { AgentSettings } from '../settings.ts';
import { UNTITLED } from '../turns/course.ts';
import type { Conversations } from './conversations.ts';
import type { ConversationRecord } from './record.ts';

export interface NewConversation {
  projectId: string;
  model?: string | undefined;
  acp?:
    | {
        preset?: PresetId | undefined;
        command?: string | undefined;
        args?: string[] | undefined;
        env?: Record<string, string> | undefined;
      }
    | undefined;
  mode?: Mode | undefined;
  title?: string | undefined;
  /** It never has more authority than this conversation, and is stopped and deleted with it. */
  parentId?: string | undefined;
  /** For the built-in agent: the only tools of the registry that it may call. */
  allowedTools?: string[] | undefined;
  stepLimit?: number | undefined;
}

interface Parts {
  projects: Projects;
  models: Models;
  conversations: Conversations;
  settings: AgentSettings;
}

/** Stores a conversation, with what the request leaves open taken from its parent or the settings. */
export async function createConversation(
  { projects, models, conversations, settings }: Parts,
  { projectId, model, acp, mode, title, parentId, allowedTools, stepLimit }: NewConversation,
): Promise<ConversationRecord> {
  projects.get(projectId);
  if (model && acp) throw new ToolError('VALIDATION_ERROR', 'Give model or acp, not both.');
  if (acp && !acp.preset && !acp.command) throw new ToolError('VALIDATION_ERROR', 'acp needs a preset or a command.');
  if (acp && (allowedTools || stepLimit))
    throw new ToolError('VALIDATION_ERROR', 'Only the built-in agent takes a tool list or a step limit.');
  const parent = parentId ? await conversations.get(parentId) : undefined;
  if (parent && (parent.projectId !== projectId || acp))
    throw new ToolError('VALIDATION_ERROR', "A worker is the built-in agent, in its parent's project.");
  const inherited = parent?.allowedTools;
  const record: ConversationRecord = {
    // A worker's id starts with its root's, whose grants it shares.
    agentId: parent ? `${clientIdOf(parent.agentId)}.${newId('worker')}` : newId('agent'),
    projectId,
    parentId: parentId ?? null,
    title: title ?? UNTITLED,
    model: acp ? null : (model ?? parent?.model ?? models.defaultModel()),
    acp: null,
    mode: mode ?? parent?.mode ?? settings.mode.get(),
    allowedTools: allowedTools?.filter((name) => inherited?.includes(name) ?? true) ?? inherited,
    stepLimit: parent ? Math.min(stepLimit ?? Infinity, parent.stepLimit ?? settings.stepLimit.get()) : stepLimit,
    ...{ isUnread: false, activity: null, plan: [], queue: [], loadedTools: [], updatedAt: Date.now() },
    context: { usedTokens: 0, sizeTokens: null },
  };
  if (record.model) models.providers.resolve(record.model);
  if (model && !parent && !models.settings.defaultModel.get()) await models.settings.defaultModel.set(model);
  if (acp) {
    const { command, args = [], env = {} } = acp;
    const preset = acp.preset ?? recognise(command ?? '', args);
    record.launch = { preset, command, args, hasEnv: Object.keys(env).length > 0 };
    record.acp = {
      name: preset ? PRESETS[preset].name : parse(programOf(command ?? '', args)).name,
      isGoverned: preset !== undefined,
      options: [],
      signIn: [],
    };
    if (record.launch.hasEnv) await models.keys.set(record.agentId, JSON.stringify(env));
  }
  return conversations.create(record);
}
