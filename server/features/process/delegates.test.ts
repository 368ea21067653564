import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth } from '../../testing/index.ts';

let berth: TestBerth;
let projectId: string;
beforeAll(async () => {
  berth = await startBerth({ env: { SHOP_API_KEY: 'made-up' } });
  ({ projectId } = await berth.openProject({
    'src/a.txt': 'a',
    'serve.js': `console.log('ready'); console.log('-'.repeat(200)); setInterval(() => {}, 1000)`,
    'package.json': '{"scripts":{"dev":"node serve.js"}}',
  }));
});

test("a position outlasts a restart, and the log names the variables that an agent's start left out", async () => {
  const agent = await berth.delegate(projectId, 'auto');
  const { processId } = await berth.call('project_run', { projectId });
  await agent.call('process_wait', { processId, pattern: '---' });
  const { position, text } = await agent.call('process_logs', { processId });
  expect(text).not.toContain('SHOP_API_KEY');
  await agent.call('process_restart', { processId });
  expect((await agent.call('process_wait', { processId, pattern: '^ready', after: position })).met).toBe(true);
  expect((await agent.call('process_logs', { processId, after: position })).text).toContain('without SHOP_API_KEY');
});

test("an agent asks before it stops the user's command or types into their terminal, and the list shows all of it", async () => {
  const agent = await berth.delegate(projectId, 'auto');
  const { processId } = await berth.call('shell_run', { projectId, command: 'sleep 600', waitSeconds: 0 });
  const stopping = agent.attempt('process_stop', { processId });
  expect((await berth.answer(false)).preview.summary).toContain('sleep 600');
  expect((await stopping).ok).toBe(false);

  const { terminalId } = await berth.call('terminal_create', { projectId });
  const command = `echo ${'a'.repeat(100)} && echo last`;
  const typing = agent.attempt('terminal_write', { terminalId, data: `${command}\r` });
  await berth.nextRequest();
  expect((await berth.cli(['permission', 'list'])).stdout).toMatch(new RegExp(`Type into .*\\n${command}\\n$`));
  await berth.answer(false);
  expect((await typing).ok).toBe(false);
});

test('a grant counts however its target is spelled, and a call with nothing to do needs none', async () => {
  const agent = await berth.delegate(projectId, 'ask');
  expect((await agent.call('workspace_replace', { query: 'nowhere', replacement: 'x' })).replaced).toBe(0);
  await berth.call('grant_create', { projectId, kind: 'write', target: './src/' });
  await berth.call('grant_create', { projectId, kind: 'site-control', target: 'HTTP://App.test:80/login' });
  await expect(berth.call('grant_create', { projectId, kind: 'network', target: 'app.test' })).rejects.toThrow(
    'origin',
  );
  expect((await berth.call('grant_list', {})).grants.map(({ target }) => target)).toEqual(['src', 'http://app.test']);
  expect((await agent.call('workspace_create', { path: 'src/b.txt' })).path).toBe('src/b.txt');
});

test('commands are forgotten in the order of their end', async () => {
  const run = (command: string, more = {}) => berth.call('shell_run', { projectId, command, ...more });
  const { processId } = await run('until [ -e go ]; do sleep 0.05; done; echo result', { waitSeconds: 0 });
  await Promise.all(Array.from({ length: 20 }, () => run('true')));
  await run('touch go');
  await berth.call('process_wait', { processId });
  for (const _ of [1, 2]) await run('true');
  expect((await berth.call('process_logs', { processId })).text).toBe('result');
});
