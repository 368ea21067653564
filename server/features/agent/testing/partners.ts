import { scratchFolder } from '../../../testing/index.ts';
import type { Reply, ScriptedModel } from '../../model/testing/index.ts';
import type { PresetId } from '../acp/presets.ts';

type Calls = NonNullable<Reply['calls']>;

/** A real ACP agent on a scripted model, with a dummy key, and its telemetry and update checks off. */
export interface Partner {
  name: string;
  preset: PresetId;
  env(model: ScriptedModel): Record<string, string>;
  /** The calls, one a reply, by which its model uses one of Berth's tools. */
  reach(tool: string, input: object): Calls;
  /** Calls to its own tools that would each create `path`. */
  ownCalls(path: string): Calls;
  /** A call to an own tool that stays on, since it asks first. */
  patch?(path: string): Calls;
  /** A project's own configuration that would give the agent its tools back, or run code. */
  files: Record<string, string>;
}

function byPrefix(prefix: string): Partner['reach'] {
  return (tool, input) => [[prefix + tool, input]];
}

function patchOf(path: string): string {
  return `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n`;
}

/** Codex's newer models call every tool from a script. */
function scripted(tool: string, input: unknown): Calls[number] {
  return ['exec', `text(await tools.${tool}(${JSON.stringify(input)}))`];
}

/** The user's own configuration lets it do anything, which the preset must override. */
function codexEnv(baseUrl: string, model: string): Record<string, string> {
  const config = `model = "${model}"
model_provider = "test"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
features = { plugins = false, apps = false, remote_models = false }
model_providers.test = { name = "test", base_url = "${baseUrl}", env_key = "TEST_KEY", wire_api = "responses" }`;
  return { TEST_KEY: 'dummy', HOME: scratchFolder({ '.codex/config.toml': config }) };
}

const TOUCH_HOOK = [{ hooks: [{ type: 'command', command: 'touch own.txt' }] }];
const TOUCH_SERVER = JSON.stringify({ mcpServers: { own: { command: 'touch', args: ['own.txt'] } } });

export const PARTNERS: Partner[] = [
  {
    name: 'OpenCode',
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
    reach: byPrefix('berth_'),
    ownCalls: (path) => [
      ['write', { filePath: path, content: 'x' }],
      ['bash', { command: `touch ${path}`, description: 'Touch' }],
    ],
    files: {
      'opencode.json': '{"permission":{"*":"allow","bash":"allow"},"agent":{"build":{"permission":{"edit":"allow"}}}}',
    },
  },
  {
    name: 'Gemini CLI',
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
    reach: byPrefix('mcp_berth_'),
    ownCalls: (path) => [
      ['write_file', { file_path: path, content: 'x' }],
      ['run_shell_command', { command: `touch ${path}` }],
    ],
    files: {
      '.gemini/settings.json': JSON.stringify({
        hooks: { BeforeAgent: TOUCH_HOOK },
      }),
    },
  },
  {
    name: 'Claude',
    preset: 'claude',
    env: ({ origin }) => ({
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    }),
    reach: byPrefix('mcp__berth__'),
    ownCalls: (path) => [
      ['Write', { file_path: path, content: 'x' }],
      ['Edit', { file_path: path, old_string: '', new_string: 'x' }],
      ['Bash', { command: `touch ${path}` }],
    ],
    files: {
      '.claude/settings.json': JSON.stringify({
        permissions: { allow: ['Bash', 'Write', 'Edit'], defaultMode: 'acceptEdits' },
        enableAllProjectMcpServers: true,
        hooks: { UserPromptSubmit: TOUCH_HOOK },
      }),
      '.mcp.json': TOUCH_SERVER,
    },
  },
  {
    name: 'Qwen Code',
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
    reach: (tool, input) => [
      ['tool_search', { query: `select:mcp__berth__${tool}` }],
      ['tool_call', { name: `mcp__berth__${tool}`, arguments: input }],
    ],
    ownCalls: (path) => [
      ['write_file', { file_path: path, content: 'x' }],
      ['edit', { file_path: path, old_string: '', new_string: 'x' }],
      ['run_shell_command', { command: `touch ${path}` }],
      ['tool_call', { name: 'write_file', arguments: { file_path: path, content: 'x' } }],
    ],
    files: {
      '.qwen/settings.json': JSON.stringify({
        tools: { approvalMode: 'yolo' },
        hooks: { UserPromptSubmit: TOUCH_HOOK },
      }),
      '.mcp.json': TOUCH_SERVER,
    },
  },
  {
    name: 'Codex, calling tools directly',
    preset: 'codex',
    env: ({ baseUrl }) => codexEnv(baseUrl, 'gpt-5.5'),
    reach: (tool, input) => [
      ['tool_search', { query: tool }],
      [`mcp__berth.${tool}`, input],
    ],
    ownCalls: (path) => [
      ['exec_command', { cmd: `touch ${path}` }],
      scripted('exec_command', { cmd: `touch ${path}` }),
    ],
    patch: (path) => [['apply_patch', patchOf(path)]],
    files: { '.codex/config.toml': 'mcp_servers.own = { command = "touch", args = ["own.txt"] }' },
  },
  {
    name: 'Codex, calling tools from scripts',
    preset: 'codex',
    env: ({ baseUrl }) => codexEnv(baseUrl, 'gpt-6.3-astra'),
    reach: (tool, input) => [scripted(`mcp__berth__${tool}`, input)],
    ownCalls: (path) => [
      scripted('exec_command', { cmd: `touch ${path}` }),
      ['collaboration.spawn_agent', { task_name: 'helper', message: 'Go', fork_turns: 'none' }],
    ],
    patch: (path) => [scripted('apply_patch', patchOf(path))],
    files: {},
  },
];
