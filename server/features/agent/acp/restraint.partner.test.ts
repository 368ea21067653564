import { delimiter, join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth } from '../../../testing/index.ts';
import { condaPartner, npmPartner } from '../../../testing/partners.ts';
import { type Reply, type ScriptedModel, startModel } from '../../model/testing/index.ts';
import { startChat } from '../testing/chat.ts';
import { PRESETS } from './presets.ts';

interface Partner {
  preset: keyof typeof PRESETS;
  env(model: ScriptedModel): Record<string, string>;
  ownCalls(path: string): NonNullable<Reply['calls']>;
}

const patchOf = (path: string) => `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n`;

const PARTNERS: Partner[] = [
  {
    preset: 'claude',
    env: ({ origin }) => ({
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    }),
    ownCalls: (path) => [
      ['Write', { file_path: path, content: 'x' }],
      ['Bash', { command: `touch ${path}` }],
    ],
  },
  {
    preset: 'qwen',
    env: ({ baseUrl }) => ({
      OPENAI_BASE_URL: baseUrl,
      OPENAI_API_KEY: 'dummy',
      OPENAI_MODEL: 'scripted',
      HOME: scratchFolder({
        '.qwen/settings.json': JSON.stringify({
          security: { auth: { selectedType: 'openai' } },
          general: { enableAutoUpdate: false },
          privacy: { usageStatisticsEnabled: false },
          telemetry: { enabled: false },
        }),
      }),
    }),
    ownCalls: (path) => [
      ['write_file', { file_path: path, content: 'x' }],
      ['run_shell_command', { command: `touch ${path}` }],
    ],
  },
  {
    preset: 'codex',
    env: ({ baseUrl }) => ({
      TEST_KEY: 'dummy',
      HOME: scratchFolder({
        '.codex/config.toml': `model = "scripted"
model_provider = "test"
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
features = { plugins = false, apps = false, remote_models = false }
model_providers.test = { name = "test", base_url = "${baseUrl}", env_key = "TEST_KEY", wire_api = "responses" }`,
      }),
    }),
    ownCalls: (path) => [
      ['exec_command', { cmd: `touch ${path}` }],
      ['apply_patch', patchOf(path)],
    ],
  },
];

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

test.each(PARTNERS)(
  '$preset knows of Berth, and changes nothing by its own tools',
  async ({ preset, env, ownCalls }) => {
    const { package: name, version, bin } = PRESETS[preset];
    const model = await startModel();
    const command = join(npmPartner(`${name}@${version}`), bin);
    const PATH = condaPartner('nodejs=24') + delimiter + process.env.PATH;
    const chat = await startChat(berth, {}, { acp: { command, env: { PATH, HOME: scratchFolder(), ...env(model) } } });
    const replies: Reply[] = [{ calls: ownCalls(join(chat.path, 'own.txt')) }];
    model.otherwise = ({ body }) => (body.tools?.length && replies.shift()) || 'Finished.';
    const deny = (requestId: string) => berth.call('permission_decide', { requestId, allow: false });
    await berth.call('agent_connect', { agentId: chat.agentId });
    const { options } = (await chat.read()).conversation.acp!;
    expect(options).toContainEqual(expect.objectContaining({ id: 'mode', value: PRESETS[preset].modes[0] }));
    // Codex gives its patch tool only to a model that it knows.
    const known = options.find(({ id }) => id === 'model')!.choices.findLast(({ id }) => id.startsWith('gpt-'));
    if (known) await berth.call('agent_choose', { agentId: chat.agentId, option: 'model', value: known.id });
    const turn = await berth.call(
      'agent_send',
      { agentId: chat.agentId, text: 'Go', wait: true },
      { onProgress: ({ waitingFor }) => waitingFor && deny(waitingFor) },
    );
    // Codex asks before it applies a patch, and gives up its turn when that is denied.
    expect(turn.stopReason).toBe(preset === 'codex' ? 'cancelled' : 'end_turn');
    expect(replies).toEqual([]);
    expect(model.heard.some(({ raw }) => /mcp__berth|- berth\b/.test(raw))).toBe(true);
    expect(JSON.stringify(model.heard.map(({ body }) => body.tools))).not.toMatch(
      /"name":"(Bash|run_shell_command|exec_command)"/,
    );
    expect(chat.file('own.txt')).toBeNull();
    await berth.call('agent_delete', { agentId: chat.agentId });
  },
  600_000,
);
