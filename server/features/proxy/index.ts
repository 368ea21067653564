import * as z from 'zod';
import { type Core, defineTool, lazy } from '../../core/index.ts';
import { Id, Name, Nothing } from '../../protocol/schemas.ts';
import type { Models } from '../model/index.ts';
import type { Projects } from '../project/index.ts';
import { ProxyKey, ProxyKeys } from './keys.ts';

export async function createProxy(
  { db, endpoints }: Core,
  { models, projects }: { models: Models; projects: Projects },
) {
  const keys = new ProxyKeys(db);
  await keys.load();
  const routes = lazy(() => import('./routes.ts'));
  endpoints.routes.set('v1', async (request, response) => (await routes()).serveProxy(models, keys, request, response));
  const tools = {
    proxy_key_create: defineTool({
      description:
        'Make a key with which an app uses your models through the OpenAI-compatible proxy. It is shown only once.',
      capabilities: ['owner'],
      input: z.object({
        name: Name.describe('What the key is for'),
        projectId: Id.optional().describe('The project whose policies and usage it falls under'),
      }),
      output: z.object({ keyId: z.string(), key: z.string(), baseUrl: z.string() }),
      run: async ({ name, projectId }) => ({
        ...(await keys.create(name, projectId && projects.get(projectId).projectId)),
        baseUrl: `${endpoints.url}/v1`,
      }),
    }),
    proxy_key_list: defineTool({
      description: 'List the proxy keys.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ keys: z.array(ProxyKey) }),
      run: () => ({ keys: keys.all.values() }),
    }),
    proxy_key_revoke: defineTool({
      description: 'Revoke a proxy key, and end its running calls.',
      capabilities: ['owner'],
      input: z.object({ keyId: Id.describe('The key') }),
      output: Nothing,
      run: async ({ keyId }) => {
        await keys.revoke(keyId);
        return {};
      },
    }),
  };
  return { tools, topics: { proxyKeys: keys.all } };
}
