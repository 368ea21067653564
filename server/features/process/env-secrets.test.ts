import { expect, test } from '@jest/globals';
import { startBerth } from '../../testing/index.ts';

test("a dev server's log shows a delegate no secret of a .env file that it may not read", async () => {
  const berth = await startBerth();
  const { projectId } = await berth.openProject({
    '.env': 'MODE=development\r\nAPI_KEY="hush-key"\r\nDATABASE_URL=postgres://ada:hush-word@db/app\r\n',
    'serve.js': `console.log(require('fs').readFileSync('.env', 'utf8'), 'ready'); setInterval(() => {}, 1000)`,
    'package.json': '{"scripts":{"dev":"node serve.js"}}',
  });
  const { processId } = await berth.call('project_run', { projectId });
  const agent = await berth.delegate(projectId, 'ask');
  const logs = async (client, search?) => (await client.call('process_logs', { processId, search })).text;
  await agent.call('process_wait', { processId, pattern: 'ready' });
  expect((await agent.call('process_wait', { processId, pattern: 'API' })).text).toBe('API_KEY="[hidden]"');
  expect(await logs(agent)).toMatch(/MODE=development.*postgres:\/\/ada:\[hidden\]@db/s);
  expect(await logs(agent, 'hush')).toBe('');
  expect(await logs(berth)).toContain('hush-key');
  await berth.call('grant_create', { projectId, kind: 'secret', target: '.env' });
  expect(await logs(agent)).toContain('hush-key');
});
