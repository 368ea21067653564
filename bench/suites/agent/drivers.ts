import { execFile as execFileWithCallback } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { DELEGATE_TOKEN_VARIABLE } from '../../../server/protocol/instance.ts';
import { BIN, browserPeersFolder, CHROMIUM, defer, scratchFolder, startBerth, VIEWPORT } from '../../lib/index.ts';

/** An agent's browser tool. Each action resolves to what the agent reads, the page's new state included. */
export interface AgentBrowser {
  catalogueBytes: number;
  navigate(url: string): Promise<string>;
  click(ref: string): Promise<string>;
  type(ref: string, text: string): Promise<string>;
  /** Finds a ref in a line of its text. */
  ref: RegExp;
}

interface Mcp {
  catalogueBytes: number;
  call(name: string, input?: Record<string, unknown>): Promise<string>;
}

const execFile = promisify(execFileWithCallback);
const SIZE = `${VIEWPORT.width}x${VIEWPORT.height}`;

function binOf(name: string, bin: string): string {
  const folder = join(browserPeersFolder(), name);
  return join(folder, JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).bin[bin]);
}

function stdio(command: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = {}): StdioClientTransport {
  return new StdioClientTransport({
    command,
    args,
    cwd,
    stderr: 'ignore',
    env: { HOME: cwd, ...env } as Record<string, string>,
  });
}

async function connect(transport: Parameters<Client['connect']>[0]): Promise<Mcp> {
  const client = new Client({ name: 'bench', version: '1.0.0' });
  await client.connect(transport);
  defer(() => client.close());
  const { tools } = await client.listTools();
  return {
    catalogueBytes: Buffer.byteLength(JSON.stringify({ tools })),
    async call(name, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
      if (isError) throw new Error(`${name}: ${text.slice(0, 600)}`);
      return text;
    },
  };
}

/** In `auto`, on a site that is not the project's own, where every check applies. */
export async function berth(transport: 'stdio' | 'http'): Promise<AgentBrowser> {
  const folder = scratchFolder();
  const { call: own, projectId, env } = await startBerth(folder);
  const { url, token } = await own('mcp_client_create', { name: 'bench', projectId, mode: 'auto' });
  const { call, catalogueBytes } = await connect(
    transport === 'stdio'
      ? stdio(process.execPath, [BIN, 'mcp', '--tools', 'browser'], folder, {
          ...env,
          [DELEGATE_TOKEN_VARIABLE]: token,
        })
      : new StreamableHTTPClientTransport(new URL(`${url}?tools=browser`), {
          requestInit: { headers: { authorization: `Bearer ${token}` } },
        }),
  );
  const tabId = (await call('browser_open', { url: 'about:blank' })).match(/^tab (\S+)/)?.[1];
  await own('browser_cdp', {
    tabId: tabId ?? '',
    method: 'Emulation.setDeviceMetricsOverride',
    params: { ...VIEWPORT, deviceScaleFactor: 1, mobile: false },
  });
  return {
    catalogueBytes,
    ref: /\[(e\d+)\]/,
    navigate: (address) => call('browser_navigate', { tabId, url: address }),
    click: (ref) => call('browser_click', { tabId, ref }),
    type: (ref, text) => call('browser_type', { tabId, ref, text }),
  };
}

/** With its sleep after each action turned off. */
export async function playwrightMcp(): Promise<AgentBrowser> {
  const cwd = scratchFolder();
  const flags = [
    '--headless',
    '--isolated',
    '--executable-path',
    CHROMIUM,
    '--viewport-size',
    SIZE,
    '--timeout-settle',
    '0',
  ];
  const { call, catalogueBytes } = await connect(
    stdio(process.execPath, [binOf('@playwright/mcp', 'playwright-mcp'), '--no-sandbox', ...flags], cwd),
  );
  // An action links to a snapshot file or gives none: the agent reads the file, or asks for one.
  const act = async (name: string, input: Record<string, unknown>): Promise<string> => {
    const text = await call(name, input);
    if (text.includes('```yaml')) return text;
    const file = text.match(/\[Snapshot\]\(([^)]+)\)/)?.[1];
    return text + (file ? readFileSync(resolve(cwd, file), 'utf8') : await call('browser_snapshot'));
  };
  return {
    catalogueBytes,
    ref: /\[ref=(\w+)\]/,
    navigate: (url) => act('browser_navigate', { url }),
    click: (target) => act('browser_click', { target }),
    type: (target, text) => act('browser_type', { target, text }),
  };
}

export async function devtoolsMcp(): Promise<AgentBrowser> {
  const flags = [
    '--headless',
    '--isolated',
    '--no-usage-statistics',
    '--no-performance-crux',
    '--executablePath',
    CHROMIUM,
    '--viewport',
    SIZE,
  ];
  const env = { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1', CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1' };
  const { call, catalogueBytes } = await connect(
    stdio(process.execPath, [binOf('chrome-devtools-mcp', 'chrome-devtools-mcp'), ...flags], scratchFolder(), env),
  );
  const pageId = Number((await call('list_pages')).match(/^(\d+):/m)?.[1]);
  return {
    catalogueBytes,
    ref: /uid=(\S+)/,
    navigate: async (url) =>
      (await call('navigate_page', { pageId, type: 'url', url })) + (await call('take_snapshot', { pageId })),
    click: (uid) => call('click', { pageId, uid, includeSnapshot: true }),
    type: (uid, value) => call('fill', { pageId, uid, value, includeSnapshot: true }),
  };
}

/** Through its native command, which is how it is meant to be used, reading only what changed. */
export async function agentBrowser(): Promise<AgentBrowser> {
  const home = scratchFolder();
  const binary = join(browserPeersFolder(), `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    AGENT_BROWSER_EXECUTABLE_PATH: CHROMIUM,
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_IDLE_TIMEOUT_MS: '300000',
  };
  const { catalogueBytes } = await connect(stdio(binary, ['mcp'], home, env));
  const run = async (...args: string[]): Promise<string> =>
    (await execFile(binary, args, { env, cwd: home, maxBuffer: 1 << 28 })).stdout;
  const act = async (...args: string[]): Promise<string> => (await run(...args)) + (await run('snapshot', '--delta'));
  await run('set', 'viewport', String(VIEWPORT.width), String(VIEWPORT.height));
  defer(() => run('close'));
  return {
    catalogueBytes,
    ref: /ref=(\w+)/,
    navigate: async (url) => (await run('open', url)) + (await run('snapshot', '--delta', '--full')),
    click: (ref) => act('click', `@${ref}`),
    type: (ref, text) => act('fill', `@${ref}`, text),
  };
}
