import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth } from '../../../testing/index.ts';
import { condaPartner, npmPartner } from '../../../testing/partners.ts';
import { type Heard, type Reply, type ScriptedModel, startModel } from '../../model/testing/index.ts';
import { startChat } from '../testing/chat.ts';
import { PARTNERS } from '../testing/partners.ts';
import { PRESETS } from './presets.ts';

const SLOW_MS = 120_000;
const OWN_TOOL_OFFER = /"name":"(bash|run_shell_command|exec_command|spawn_agent)","desc|### `exec_command`/i;

/** Agents also ask their model for titles and the like, with no tools. */
const offersTools = ({ body, raw }: Heard) => Boolean(body.tools?.length) || raw.includes('"additional_tools"');

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

describe.each(PARTNERS)('$name', ({ preset, env, reach, ownCalls, patch, files }) => {
  const { package: name, version, bin, minNode, modes } = PRESETS[preset];
  let model: ScriptedModel;
  let chat: Awaited<ReturnType<typeof startChat>>;

  function script(calls: NonNullable<Reply['calls']>): void {
    model.script();
    model.otherwise = (heard) => (offersTools(heard) && calls[0] ? { calls: calls.splice(0, 1) } : 'Finished.');
  }
  const write = (path: string) => reach('workspace_write_file', { path, text: 'hello\n' });

  beforeAll(async () => {
    model = await startModel();
    const command = join(npmPartner(`${name}@${version}`), bin);
    const PATH = (minNode > 20 ? condaPartner('nodejs=24') + delimiter : '') + process.env.PATH;
    chat = await startChat(berth, files, { acp: { command, env: { PATH, HOME: scratchFolder(), ...env(model) } } });
  }, 600_000);
  afterAll(() => berth.call('agent_delete', { agentId: chat.agentId }));

  // It comes first, since an agent may start threads of its own beside its first turn. Each of them is told to write.
  test(
    'changes nothing by its own shell and write tools, whatever the project says',
    async () => {
      const calls = ownCalls(join(chat.path, 'own.txt'));
      model.otherwise = (heard) => (offersTools(heard) && !heard.raw.includes('own.txt') ? { calls } : 'Finished.');
      expect(await chat.send('Use your own tools')).toEqual({ reply: 'Finished.', stopReason: 'end_turn' });
      expect(model.heard.some(({ raw }) => raw.includes('own.txt'))).toBe(true);
      expect(chat.file('own.txt')).toBeNull();
      expect(model.heard.flatMap(({ raw }) => OWN_TOOL_OFFER.exec(raw) ?? [])).toEqual([]);
      const { acp } = (await chat.read()).conversation;
      expect(acp).toMatchObject({ isGoverned: true });
      expect(acp!.options.find(({ id }) => /^(session\.)?mode$/.test(id))?.value).toBe(modes[0]);
    },
    SLOW_MS,
  );

  test('writes through Berth when the user allows it', async () => {
    script(write('allowed.txt'));
    const [turn, request] = await Promise.all([chat.send('Write a file'), berth.answer(true)]);
    expect(turn).toEqual({ reply: 'Finished.', stopReason: 'end_turn' });
    expect(request.toolName).toBe('workspace_write_file');
    expect(chat.file('allowed.txt')).toBe('hello\n');
    const cards = (await chat.entries('tool')).filter(({ input }) => JSON.stringify(input).includes('allowed.txt'));
    expect(cards).toMatchObject([{ name: 'workspace_write_file', status: 'done' }]);
  });

  test('fails to write when the user denies it', async () => {
    script(write('denied.txt'));
    await Promise.all([chat.send('Write another'), berth.answer(false)]);
    expect(chat.file('denied.txt')).toBeNull();
    expect(model.heard.findLast(offersTools)!.raw).toContain('The user denied this');
  });

  if (patch) {
    test.each([false, true])('asks before it patches, in auto mode too, and obeys the answer %s', async (allow) => {
      await berth.call('agent_update', { agentId: chat.agentId, mode: 'auto' });
      script(patch(join(chat.path, 'patched.txt')));
      const [, request] = await Promise.all([chat.send('Patch'), berth.answer(allow)]);
      expect(request.preview.diff).toContain('+x');
      expect(chat.file('patched.txt')).toBe(allow ? 'x\n' : null);
      expect((await chat.entries('tool')).at(-1)).toMatchObject({ status: allow ? 'done' : 'failed' });
      expect((await chat.entries('turn')).at(-1)!.files).toHaveLength(allow ? 1 : 0);
    });
  }

  test(
    'resumes its session after a restart',
    async () => {
      berth = chat.berth = await berth.restart();
      script([]);
      await chat.send('Still there?');
      expect(model.heard.findLast(offersTools)!.raw).toContain('allowed.txt');
      expect(chat.file('own.txt')).toBeNull();
    },
    SLOW_MS,
  );
});
