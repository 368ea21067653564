import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** Where a client keeps its user-wide MCP servers, and how it spells one. */
interface McpClient {
  file(): string;
  section: string;
  entry(launch: Launch): Record<string, unknown>;
}

/** Longer than Berth waits for the user's answer, so that the client does not give up first. */
const TOOL_TIMEOUT_SECONDS = 600;

export const MCP_CLIENTS = {
  claude: {
    file: () => join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'),
    section: 'mcpServers',
    entry: (launch) => ({ type: 'stdio', ...launch }),
  },
  codex: {
    file: () => join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml'),
    section: 'mcp_servers',
    entry: (launch) => ({ ...launch, tool_timeout_sec: TOOL_TIMEOUT_SECONDS }),
  },
  cursor: {
    file: () => join(homedir(), '.cursor', 'mcp.json'),
    section: 'mcpServers',
    // Cursor does not start a user-wide server in the workspace, but fills this variable in.
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor's own syntax
    entry: (launch) => ({ type: 'stdio', ...launch, args: [...launch.args, '--project', '${workspaceFolder}'] }),
  },
  gemini: {
    file: () => join(homedir(), '.gemini', 'settings.json'),
    section: 'mcpServers',
    entry: (launch) => ({ ...launch }),
  },
  opencode: {
    file: () => {
      const plain = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode', 'opencode.json');
      return existsSync(`${plain}c`) ? `${plain}c` : plain;
    },
    section: 'mcp',
    entry: ({ command, args, env }) => ({
      type: 'local',
      command: [command, ...args],
      ...(env && { environment: env }),
    }),
  },
} satisfies Record<string, McpClient>;

export type McpClientName = keyof typeof MCP_CLIENTS;
