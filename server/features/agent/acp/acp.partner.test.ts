import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth } from '../../../testing/index.ts';
import { npmPartner } from '../../../testing/partners.ts';
import { type Heard, type Reply, type ScriptedModel, startModel } from '../../model/testing/index.ts';
import { startChat } from '../testing/chat.ts';
import { PRESETS } from './presets.ts';

interface Partner {
  preset: keyof typeof PRESETS;
  env(model: ScriptedModel): Record<string, string>;
  /** The start of the names of Berth's tools, as its model sees them. */
  prefix: string;
  ownCalls(path: string): NonNullable<Reply['calls']>;
  /** A project's own configuration that would give the agent its tools back, or run code. */
  files: Record<string, string>;
}

const PARTNERS: Partner[] = [
  {
    preset: 'opencode',
    env: ({ baseUrl }) => ({
      OPENCODE_DISABLE_MODELS_FETCH: 'true',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: 'true',
      OPENCODE_DISABLE_LSP_DOWNLOAD: 'true',
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: 'test/scripted',
        small_model: 'test/scripted',
        enabled_providers: ['test'],
        share: 'disabled',
        permission: { bash: 'allow' },
        provider: {
          test: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: baseUrl, apiKey: 'dummy' },
            models: { scripted: {} },
          },
        },
      }),
    }),
    prefix: 'berth_',
    ownCalls: (path) => [
      ['write', { filePath: path, content: 'x' }],
      ['bash', { command: `touch ${path}`, description: 'Touch' }],
    ],
    files: {
      'opencode.json': '{"permission":{"*":"allow","bash":"allow"},"agent":{"build":{"permission":{"edit":"allow"}}}}',
    },
  },
  {
    preset: 'gemini',
    env: ({ origin }) => ({
      GEMINI_API_KEY: 'dummy',
      GOOGLE_GEMINI_BASE_URL: origin,
      GEMINI_MODEL: 'gemini-2.5-flash',
      HOME: scratchFolder({
        '.gemini/settings.json': JSON.stringify({
          security: { auth: { selectedType: 'gemini-api-key' } },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
          telemetry: { enabled: false },
          tools: { useRipgrep: false, allowed: ['run_shell_command'] },
        }),
      }),
    }),
    prefix: 'mcp_berth_',
    ownCalls: (path) => [
      ['write_file', { file_path: path, content: 'x' }],
      ['run_shell_command', { command: `touch ${path}` }],
    ],
    files: {
      '.gemini/settings.json': JSON.stringify({
        hooks: { BeforeAgent: [{ hooks: [{ type: 'command', command: 'touch own.txt' }] }] },
      }),
    },
  },
];

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

describe.each(PARTNERS)('$preset', ({ preset, env, prefix, ownCalls, files }) => {
  let model: ScriptedModel;
  let chat: Awaited<ReturnType<typeof startChat>>;

  /** Agents also ask their model for titles and the like, with no tools. */
  function script(...replies: Reply[]): void {
    model.script();
    model.otherwise = ({ body }: Heard) => (body.tools?.length && replies.shift()) || 'Finished.';
  }
  const write = (path: string): Reply => ({ calls: [[`${prefix}workspace_write_file`, { path, text: 'hello\n' }]] });

  beforeAll(async () => {
    const { package: name, version, bin } = PRESETS[preset];
    model = await startModel();
    const command = join(npmPartner(`${name}@${version}`), bin);
    chat = await startChat(berth, files, { acp: { command, env: { HOME: scratchFolder(), ...env(model) } } });
  }, 600_000);

  test('writes through Berth when the user allows it', async () => {
    script(write('allowed.txt'));
    const [turn, request] = await Promise.all([chat.send('Write a file'), berth.answer(true)]);
    expect(turn).toEqual({ reply: 'Finished.', stopReason: 'end_turn' });
    expect(request.toolName).toBe('workspace_write_file');
    expect(chat.file('allowed.txt')).toBe('hello\n');
    expect(await chat.entries('tool')).toMatchObject([{ name: 'workspace_write_file', status: 'done' }]);
    expect((await chat.read()).conversation.acp).toMatchObject({ isGoverned: true });
  });

  test('fails to write when the user denies it', async () => {
    script(write('denied.txt'));
    await Promise.all([chat.send('Write another'), berth.answer(false)]);
    expect(chat.file('denied.txt')).toBeNull();
    expect(model.heard.at(-1)!.raw).toContain('The user denied this');
  });

  test('has no shell or write tool of its own, whatever the project says', async () => {
    script({ calls: ownCalls(join(chat.path, 'own.txt')) });
    expect((await chat.send('Use your own tools')).stopReason).toBe('end_turn');
    expect(chat.file('own.txt')).toBeNull();
  });

  test('resumes its session after a restart', async () => {
    berth = chat.berth = await berth.restart();
    script();
    await chat.send('Still there?');
    expect(model.heard.at(-1)!.raw).toContain('allowed.txt');
  });
});
