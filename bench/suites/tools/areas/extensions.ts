import { resolve } from 'node:path';
import { scratchFolder, sourceFiles } from '../../../lib/index.ts';
import { type Cases, type Stage, serve } from '../stage.ts';

const SERVER = { command: process.execPath, args: [resolve('server/features/connector/testing/fixture-server.mjs')] };

/** An MCP server that wants a sign-in, as far as the first step of one goes. */
async function startGuardedServer(): Promise<string> {
  const origin: string = await serve(({ url }, response) => {
    const endpoints = ['authorization', 'token', 'registration'].map((name) => [
      `${name}_endpoint`,
      `${origin}/${name}`,
    ]);
    const answer = {
      '/resource': { resource: `${origin}/mcp`, authorization_servers: [origin] },
      '/.well-known/oauth-authorization-server': {
        ...Object.fromEntries(endpoints),
        ...{ issuer: origin, response_types_supported: ['code'], code_challenge_methods_supported: ['S256'] },
      },
      '/registration': { client_id: 'bench', redirect_uris: [] },
    }[url ?? ''];
    if (answer) response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
    else response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` }).end();
  });
  return `${origin}/mcp`;
}

/** Usually 2 plugins, one of 20 files that the calls act on, 2 connectors and 5 tools of one's own. */
export async function extensions({ call, many, repeat, size, write, berth, afterwards }: Stage): Promise<Cases> {
  const packed = (id: string, files = size(20)): { source: string } => ({
    source: scratchFolder([
      ['plugin.json', JSON.stringify({ id, name: id, version: '1.0.0', entry: 'index.html' })],
      ['index.html', '<h1>Plugin</h1>'],
      ...sourceFiles(files),
    ]),
  });
  await repeat(2, (index) => call('plugin_install', packed(`other${index}`, 0)));
  const { pluginId } = await call('plugin_install', packed('sample'));
  const url = await startGuardedServer();
  await repeat(2, (index) => call('connector_add', { name: `remote${index}`, url }));
  const tool = (turn: unknown) => ({ name: `greet${turn}`, description: 'Greets', command: 'echo hello' });
  await repeat(5, (index) => call('connector_tool_save', tool(`_${index}`)));
  write('.mcp.json', JSON.stringify({ mcpServers: Object.fromEntries(many(2, (index) => [`own${index}`, SERVER])) }));
  const local = { name: (await call('connector_add', { name: 'local', ...SERVER })).name };
  const remove = (name: string): number => afterwards.push(() => call('connector_remove', { name }));
  return {
    plugin_list: {},
    plugin_bundled: {},
    plugin_approve: { pluginId, all: true },
    plugin_disable: () => call('plugin_enable', { pluginId }).then(() => ({ pluginId })),
    plugin_enable: () => call('plugin_disable', { pluginId }).then(() => ({ pluginId })),
    plugin_open: { pluginId },
    plugin_attach: { pluginId, spaceId: berth.spaceId },
    plugin_install: packed('sample'),
    plugin_uninstall: async () => ({ pluginId: (await call('plugin_install', packed('passing'))).pluginId }),
    connector_list: {},
    connector_offers: {},
    connector_restart: local,
    connector_switch: (turn) => ({ ...local, on: turn % 2 === 0 }),
    connector_sign_in: { name: 'remote0' },
    connector_sign_out: { name: 'remote0' },
    connector_add: () => {
      remove('passing');
      return { name: 'passing', ...SERVER };
    },
    connector_import: async () => {
      remove('own0');
      return { key: 'own0', fileVersion: (await call('connector_offers', {})).version ?? '' };
    },
    connector_remove: async () => ({ name: (await call('connector_add', { name: 'passing', url })).name }),
    connector_tool_list: {},
    connector_tool_remove: (turn) => call('connector_tool_save', tool(turn)).then(() => ({ name: tool(turn).name })),
    connector_tool_save: tool,
  };
}
