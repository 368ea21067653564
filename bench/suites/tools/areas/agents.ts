import { resolve } from 'node:path';
import type { Heard, Reply } from '../../../../server/features/model/testing/scripted-model.ts';
import { storeConversation } from '../../../lib/index.ts';
import { type Cases, type Stage, until } from '../stage.ts';
import { change, makeRepository } from './git.ts';

const ACP = { command: process.execPath, args: [resolve('server/features/agent/testing/fixture-agent.mjs')] };
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** A model that writes the usual 2 files, and then ends its turn. */
export function editThenStop({ many }: Stage): (heard: Heard) => Reply {
  let writes = 0;
  return ({ body }) =>
    body.messages.at(-1)?.role === 'tool' || !body.tools
      ? { text: 'Done.' }
      : { calls: many(2, (index) => ['workspace_write_file', { path: `out/${index}.txt`, text: `${++writes}\n` }]) };
}

/** Usually 10 conversations of 100 messages, and one of 200 that the calls act on. */
export async function agents(stage: Stage): Promise<Cases> {
  const { call, repeat, size, model, berth, afterwards, write } = stage;
  makeRepository(stage);
  await repeat(10, (index) => storeConversation(berth, `Task ${index}`, 100));
  await repeat(5, async (index) =>
    write(
      `.agents/skills/skill${index}/SKILL.md`,
      `---\nname: skill${index}\ndescription: For task ${index}\n---\n${stage.code(10)}`,
    ),
  );
  const stored = async (): Promise<{ agentId: string }> => ({
    agentId: await storeConversation(berth, 'Long', size(200)),
  });
  const long = await stored();
  const editing = editThenStop(stage);
  model.otherwise = editing;
  const image = Buffer.concat([Buffer.from(PIXEL, 'base64'), Buffer.alloc(size(100_000))]).toString('base64');
  const pictured = await call('agent_create', { model: 'bench/scripted', mode: 'auto' });
  await call('agent_send', {
    ...pictured,
    text: 'Look',
    wait: true,
    attachments: [{ kind: 'upload', label: 'shot.png', data: image }],
  });
  const message = { ...long, text: 'Write the notes', wait: true };
  const turn = (): Promise<typeof long> => call('agent_send', message).then(() => long);
  await turn();
  /** Starts a turn whose reply does not end. */
  const hold = async (): Promise<typeof long> => {
    model.script({ text: 'Thinking', hold: new Promise(() => {}) });
    await call('agent_send', { ...message, wait: false });
    await until(async () => model.heard.length);
    afterwards.push(() => call('agent_stop', long));
    return long;
  };
  const acp = await call('agent_create', { acp: ACP });
  return {
    agent_list: { query: 'no such words' },
    agent_overview: {},
    agent_load: { seconds: 0.1 },
    agent_read: long,
    agent_read_image: { ...pictured, imageId: 1 },
    agent_export: long,
    agent_changes: long,
    agent_diff: { ...long, path: 'out/0.txt' },
    agent_update: (count) => ({ ...long, title: `Title ${count}` }),
    memory_recall: { query: 'why was the total of an order wrong' },
    skill_list: {},
    skill_load: { name: 'skill0' },
    skill_inspect: { projectId: berth.projectId },
    skill_switch: (count) => ({ ...long, name: 'skill0', on: count % 2 === 0 }),
    agent_send: message,
    agent_keep: turn,
    agent_undo: turn,
    agent_stop: hold,
    agent_unqueue: async () => ({
      ...(await hold()),
      messageId: (await call('agent_send', { ...message, wait: false })).messageId ?? '',
    }),
    agent_compact: stored,
    agent_delete: stored,
    agent_create: { model: 'bench/scripted' },
    git_suggest_message: (count) => change(stage, count) && { model: 'bench/scripted' },
    agent_presets: {},
    agent_choose: (count) => ({ ...acp, option: 'model', value: count % 2 ? 'large' : 'small' }),
    agent_sign_in: { ...acp, method: 'magic' },
    agent_connect: () => call('agent_create', { acp: ACP }),
  };
}
