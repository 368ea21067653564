import { expect, test } from '@jest/globals';
import { startBerth } from '../../testing/index.ts';

test("a dev server's log shows a delegate no secret of a .env file that it may not read", async () => {
  const berth = await startBerth();
  const { projectId } = await berth.openProject({
    '.env': 'MODE=development\r\nAPI_KEY="hush-key"\r\nDATABASE_URL=postgres://ada:hush-word@db/app\r\n',
    'apps/api/.env': 'API_TOKEN=inner-secret',
    'serve.js': `console.log(require('fs').readFileSync('.env', 'utf8'), 'inner-secret', 'ready'); setInterval(() => {}, 1000)`,
    'package.json': '{"scripts":{"dev":"node serve.js"}}',
  });
  const { processId } = await berth.call('project_run', { projectId });
  const agent = await berth.delegate(projectId, 'ask');
  const logs = async (client, search?) => (await client.call('process_logs', { processId, search })).text;
  await agent.call('process_wait', { processId, pattern: 'ready' });
  expect((await agent.call('process_wait', { processId, pattern: 'API' })).text).toBe('API_KEY="[hidden]"');
  expect(await logs(agent)).toMatch(/MODE=development.*postgres:\/\/ada:\[hidden\]@db/s);
  expect(await logs(agent, 'hush|inner')).toBe('');
  expect(await logs(berth)).toContain('hush-key');
  await berth.call('grant_create', { projectId, kind: 'secret', target: '.env' });
  expect(await logs(agent)).toContain('hush-key');
});

test('nor do the last lines of one that crashed, however its passwords are spelled', async () => {
  const berth = await startBerth();
  const { projectId } = await berth.openProject({
    '.env': [
      '\uFEFFAPI_KEY=hush-key',
      'CACHE=redis://:hush+one=@cache',
      'DB=mongodb://ada:hush-two@a:1,b:2/app',
      'MAIL="smtp://ada:hush%21three@mail"',
    ].join('\n'),
    'serve.js': `console.log(require('fs').readFileSync('.env', 'utf8'), 'hush!three'); process.exitCode = 1`,
    'package.json': '{"scripts":{"dev":"node serve.js"}}',
  });
  const { processId } = await berth.call('project_run', { projectId });
  const agent = await berth.delegate(projectId, 'ask');
  const ended = await agent.call('process_wait', { processId });
  expect(ended.text).not.toContain('hush');
  const listed = await agent.call('process_list', {});
  expect(JSON.stringify([ended, listed])).not.toContain('hush');
  expect(listed.processes[0]?.lastLines).toContain('CACHE=redis://:[hidden]@cache');
});
