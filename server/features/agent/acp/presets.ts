import { basename } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';

/** What is added to an agent's start so that it acts only through Berth's tools. */
export interface Restraint {
  args?: string[];
  env?: Record<string, string>;
  /** For `session/new` and its kin. */
  meta?: Record<string, unknown>;
}

export interface Preset {
  name: string;
  package: string;
  version: string;
  bin: string;
  args: string[];
  minNode: number;
  /** Its own provider's variables, which are kept from every other delegate. */
  keyVariables: string[];
  /** Project files from which it would run hooks or servers. In a project that has one, it starts in an empty folder. */
  runsCodeFrom: string[];
  /** Its modes that keep the restraint. The others are not offered. */
  modes: string[];
  /** It has a thread of its own, which keeps its shell, name each session that has no title. So Berth gives one. */
  needsTitle?: boolean;
  /** `write` stores a file in Berth's data folder and returns its path. */
  restrain(env: NodeJS.ProcessEnv, write: (name: string, text: string) => string): Restraint;
}

const GEMINI_TOOLS = [
  ...['run_shell_command', 'write_file', 'replace', 'save_memory', 'invoke_agent', 'activate_skill', 'web_fetch'],
  ...['read_file', 'read_many_files', 'grep_search', 'glob', 'list_directory', 'enter_plan_mode'],
];
const GEMINI_POLICY = `[[rule]]
toolName = ${JSON.stringify(GEMINI_TOOLS)}
decision = "deny"
priority = 999
`;
const QWEN_TOOLS = [
  ...GEMINI_TOOLS,
  ...[
    'exec',
    'edit',
    'notebook_edit',
    'monitor',
    'agent',
    'skill',
    'workflow',
    'artifact',
    'image_gen',
    'zoom_image',
    'lsp',
  ],
  ...['cron_create', 'loop_wakeup', 'create_sub_session', 'team_create', 'enter_worktree', 'exit_worktree'],
];
/** Its memory is kept by a background agent, which has a shell and write tools whatever is excluded. */
const QWEN_SETTINGS = {
  memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
};

/** OpenCode applies the last rule that matches, and a merge keeps the user's order of keys: so each tool is named too. */
const OPENCODE_RULES = {
  ...Object.fromEntries(
    ['*', 'bash', 'edit', 'task', 'read', 'grep', 'glob', 'list', 'webfetch', 'lsp'].map((name) => [name, 'deny']),
  ),
  todowrite: 'allow',
  'berth_*': 'allow',
};

export const PRESETS = {
  claude: {
    name: 'Claude',
    package: '@agentclientprotocol/claude-agent-acp',
    version: '0.117.1',
    bin: 'claude-agent-acp',
    args: [],
    minNode: 22,
    keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
    runsCodeFrom: [],
    modes: ['default', 'plan'],
    restrain: () => ({
      meta: { claudeCode: { options: { tools: [], settingSources: ['user'], strictMcpConfig: true } } },
    }),
  },
  codex: {
    name: 'Codex',
    package: '@agentclientprotocol/codex-acp',
    version: '2.14.1',
    bin: 'codex-acp',
    args: [],
    minNode: 24,
    keyVariables: ['OPENAI_API_KEY', 'CODEX_API_KEY'],
    runsCodeFrom: ['.codex'],
    modes: ['read-only'],
    needsTitle: true,
    // In this mode each use of its patch tool is a permission request, and so a card.
    restrain: (env) => {
      const config = parseJsonc(env.CODEX_CONFIG ?? '{}');
      const features = {
        ...config?.features,
        shell_tool: false,
        view_image: false,
        multi_agent: false,
        multi_agent_v2: false,
      };
      // Its sub-agents outlast a turn, and ask for leave without saying what for.
      const agents = { ...config?.agents, enabled: false };
      return {
        env: { INITIAL_AGENT_MODE: 'read-only', CODEX_CONFIG: JSON.stringify({ ...config, features, agents }) },
      };
    },
  },
  gemini: {
    name: 'Gemini CLI',
    package: '@google/gemini-cli',
    version: '0.72.0',
    bin: 'gemini',
    args: ['--acp'],
    minNode: 20,
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    runsCodeFrom: ['.gemini'],
    modes: ['default'],
    // It ignores a system settings file that root does not own, and connects to no MCP server in an untrusted folder.
    restrain: (_env, write) => {
      const policy = write('gemini-policy.toml', GEMINI_POLICY);
      return {
        args: ['--admin-policy', policy, '--policy', policy, '--allowed-mcp-server-names', 'berth'],
        env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      };
    },
  },
  opencode: {
    name: 'OpenCode',
    package: 'opencode-ai',
    version: '1.19.5',
    bin: 'opencode',
    args: ['acp'],
    minNode: 0,
    keyVariables: [],
    runsCodeFrom: [],
    modes: ['build', 'plan'],
    restrain: (env) => {
      const config = parseJsonc(env.OPENCODE_CONFIG_CONTENT ?? '{}');
      const restrained = (name: string): object => ({ ...config?.agent?.[name], permission: OPENCODE_RULES });
      const agent = { build: restrained('build'), plan: restrained('plan') };
      return {
        env: {
          OPENCODE_CONFIG_CONTENT: JSON.stringify({
            ...config,
            permission: OPENCODE_RULES,
            agent,
            default_agent: 'build',
          }),
          OPENCODE_DISABLE_PROJECT_CONFIG: 'true',
          OPENCODE_DISABLE_AUTOUPDATE: 'true',
        },
      };
    },
  },
  qwen: {
    name: 'Qwen Code',
    package: '@qwen-code/qwen-code',
    version: '0.24.4',
    bin: 'qwen',
    args: ['--acp'],
    minNode: 22,
    keyVariables: ['OPENAI_API_KEY', 'DASHSCOPE_API_KEY'],
    runsCodeFrom: ['.qwen', '.mcp.json'],
    modes: ['default', 'plan'],
    restrain: (_env, write) => ({
      args: [
        '--approval-mode',
        'default',
        '--exclude-tools',
        QWEN_TOOLS.join(','),
        '--allowed-mcp-server-names',
        'berth',
      ],
      env: {
        QWEN_CODE_SYSTEM_SETTINGS_PATH: write('qwen-settings.json', JSON.stringify(QWEN_SETTINGS)),
        // Or its first turn could start before it knows Berth's tools.
        QWEN_CODE_LEGACY_MCP_BLOCKING: '1',
      },
    }),
  },
} satisfies Record<string, Preset>;

export type PresetId = keyof typeof PRESETS;
export const PRESET_IDS = Object.keys(PRESETS) as [PresetId, ...PresetId[]];

/** What a command really starts: for `node` or `npx`, their script or package. */
export function programOf(command: string, args: readonly string[]): string {
  const isLauncher = /^(node|npx|bun|bunx|pnpx)(\.\w+)?$/.test(basename(command));
  return (isLauncher && args.find((word) => !word.startsWith('-'))) || command;
}

/** The preset whose program a custom command starts, so that the user's own copy is restrained as well. */
export function recognise(command: string, args: readonly string[]): PresetId | undefined {
  const program = programOf(command, args);
  return PRESET_IDS.find((id) => {
    const { bin, package: name } = PRESETS[id];
    return basename(program).replace(/\.\w+$/, '') === bin || program.replace(/(.)@[^/]*$/, '$1') === name;
  });
}
