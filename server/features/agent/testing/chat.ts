import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ToolInput } from '../../../api.ts';
import type { Entry, EntryOf } from '../../../protocol/agents/agents.ts';
import type { TestBerth } from '../../../testing/index.ts';

type Options = Omit<ToolInput<'agent_create'>, 'projectId'>;

/** A new project with a conversation in it. */
export async function startChat(
  berth: TestBerth,
  files: Record<string, string | Uint8Array> = {},
  options: Options = {},
) {
  const project = await berth.openProject(files);
  const engine = options.acp ? {} : { model: 'test/scripted' };
  const { agentId } = await berth.call('agent_create', { projectId: project.projectId, ...engine, ...options });
  const chat = {
    ...project,
    agentId,
    /** The server to talk to. Replace it after a restart. */
    berth,
    send: (text: string, attachments?: ToolInput<'agent_send'>['attachments']) =>
      chat.berth.call('agent_send', { agentId, text, attachments, wait: true }),
    read: () => chat.berth.call('agent_read', { agentId, limit: 1000 }),
    entries: async <Kind extends Entry['kind']>(kind: Kind) =>
      (await chat.read()).entries.filter((entry): entry is EntryOf<Kind> => entry.kind === kind),
    file: (path: string) =>
      existsSync(join(project.path, path)) ? readFileSync(join(project.path, path), 'utf8') : null,
  };
  return chat;
}

/** An ACP agent that does what its prompt spells out. */
export const FIXTURE_AGENT = {
  command: process.execPath,
  args: [resolve('server/features/agent/testing/fixture-agent.mjs')],
};
