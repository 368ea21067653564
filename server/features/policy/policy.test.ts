import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { until } from '../../testing/index.ts';
import { clientFor, MODEL, say, startProxy } from '../proxy/testing/proxy.ts';

let { berth, model, client } = {} as Awaited<ReturnType<typeof startProxy>>;
beforeAll(async () => {
  ({ berth, model, client } = await startProxy());
  // This address reaches the scripted server on loopback, but is not one of the names that count as local.
  await berth.call('model_provider_add', {
    name: 'far',
    kind: 'openai-compatible',
    baseUrl: model.baseUrl.replace('127.0.0.1', '[::ffff:127.0.0.1]'),
  });
});
afterEach(async () => {
  for (const { policyId } of (await berth.call('policy_list', {})).policies.slice(1))
    await berth.call('policy_remove', { policyId });
});

const FAR = 'far/scripted';
const SECRET = `sk-${'a1B2c3D4e5F6g7H8i9J0k1L2'}`;
const add = (rule, action = 'block', rest = {}) => berth.call('policy_create', { rule, action, ...rest });
const notices = async () => (await berth.call('policy_notices', {})).notices.map(({ message }) => message);
const placeholderIn = ({ raw }) => /berth-redacted-\w+/.exec(raw)[0];

test('by default a secret reaches a local model, and no other by any part of a call', async () => {
  model.script();
  await say(client, SECRET);
  const messages = [
    { role: 'system', content: SECRET },
    {
      role: 'assistant',
      tool_calls: [{ id: 'c', type: 'function', function: { name: 'f', arguments: JSON.stringify({ type: SECRET }) } }],
    },
    { role: 'tool', tool_call_id: 'c', content: `KEY=${SECRET}` },
  ];
  await client.chat.completions.create({
    model: FAR,
    messages,
    tools: [{ type: 'function', function: { name: 'f', description: SECRET } }],
  });
  expect(model.heard.map(({ raw }) => raw.includes(SECRET))).toEqual([true, false]);
  expect(model.heard[1].raw.match(/berth-redacted-/g)).toHaveLength(4);
  // The scripted embedding is the length of what it was sent.
  expect((await client.embeddings.create({ model: FAR, input: `${SECRET}${SECRET}` })).data[0].embedding[0]).toBe(
    placeholderIn(model.heard[1]).length,
  );
  expect((await notices()).join()).not.toContain(SECRET);
});

test('an app gets its own text back in place of a placeholder', async () => {
  model.script((heard) => ({
    text: [...`use ${placeholderIn(heard)}!`],
    calls: [['write', { text: placeholderIn(heard) }]],
  }));
  const { message } = (
    await client.chat.completions.create({ model: FAR, messages: [{ role: 'user', content: SECRET }] })
  ).choices[0];
  expect([message.content, message.tool_calls[0].function.arguments]).toEqual([
    `use ${SECRET}!`,
    `{"text":"${SECRET}"}`,
  ]);
});

test('an agent cannot write a placeholder into a file, or run it in a command', async () => {
  model.script();
  await say(client, SECRET, FAR);
  const text = placeholderIn(model.heard[0]);
  const { projectId, path } = await berth.openProject({ 'config.js': SECRET });
  const agent = await berth.delegate(projectId, 'auto');
  for (const [tool, args] of [
    ['workspace_write_file', { path: 'config.js', text }],
    ['shell_run', { command: `echo ${text} > config.js` }],
  ]) {
    expect((await agent.attempt(tool, args)).error.message).toContain('placeholder');
  }
  expect(readFileSync(join(path, 'config.js'), 'utf8')).toBe(SECRET);
});

test('a text rule blocks, warns or redacts, in its own project only', async () => {
  const { projectId } = await berth.openProject();
  const inProject = await clientFor(berth, 'Inside', projectId);
  await add({ kind: 'pattern', pattern: 'project \\w+', ignoreCase: true }, 'block', { onlyProjectId: projectId });
  await add({ kind: 'personal' }, 'redact');
  await add({ kind: 'pattern', pattern: 'draft' }, 'warn');
  model.script();
  await expect(say(inProject, 'About Project Heron')).rejects.toMatchObject({ status: 403, code: 'policy_violation' });
  await say(client, 'A draft on Project Heron for someone@example.test');
  expect(model.heard.map(({ body }) => body.messages[0].content)).toEqual([
    expect.stringMatching(/^A draft on Project Heron for berth-redacted-\w+$/),
  ]);
  expect(await notices()).toContainEqual(expect.stringContaining('sent all the same'));
});

test('a slow pattern blocks its call, and the server answers meanwhile', async () => {
  await add({ kind: 'pattern', pattern: '(a+)+$' }, 'warn');
  model.script('Fine');
  const slow = say(client, `${'a'.repeat(60)}!`).catch((error) => error.message);
  expect(await Promise.race([slow, berth.call('app_health', {}).then(() => 'answered')])).toBe('answered');
  expect(await slow).toContain('did not finish');
  expect(await say(client, 'b')).toBe('Fine');
  await expect(add({ kind: 'pattern', pattern: '(' })).rejects.toThrow('Invalid regular expression');
});

test('rules on the model, the place, the hour and the rate each refuse a call', async () => {
  const otherDays = [3, 4].map((ahead) => (new Date().getDay() + ahead) % 7);
  for (const rule of [{ kind: 'models', allow: ['test/*'] }, { kind: 'local-only' }]) {
    const { policyId } = await add(rule);
    await expect(say(client, 'Hi', FAR)).rejects.toMatchObject({ status: 403 });
    await say(client, 'Hi', 'test/vendor/any');
    await berth.call('policy_update', { policyId, isEnabled: false });
  }
  const { policyId } = await add({ kind: 'hours', from: '00:00', to: '23:59', days: otherDays });
  await expect(say(client, 'Hi')).rejects.toThrow('outside those hours');
  await berth.call('policy_update', { policyId, rule: { kind: 'rate', calls: 2, per: 'hour' } });
  const burst = await Promise.all(
    [1, 2, 3, 4].map(() =>
      say(client, 'Hi').then(
        () => 200,
        ({ status }) => status,
      ),
    ),
  );
  expect(burst.sort()).toEqual([200, 200, 429, 429]);
});

test('a budget warns at 90%, blocks once spent, and is still spent after a restart', async () => {
  const { projectId } = await berth.openProject();
  const app = await clientFor(berth, '=1+1', projectId);
  await add({ kind: 'budget', unit: 'money', amount: 1, period: 'month' }, 'block', { onlyProjectId: projectId });
  await expect(say(app, 'Hi', FAR)).rejects.toThrow('has no price');
  await berth.call('usage_price_set', { model: MODEL, input: 1000, output: 0 });
  model.script({ text: 'A', inputTokens: 920 }, { text: 'B', inputTokens: 100 });
  await say(app, 'Hi');
  expect(await notices()).toContain('A budget of 1.00 a month is 92% used.');
  await say(app, 'Hi');
  berth = await berth.restart('SIGKILL');
  await expect(say(app, 'Hi')).rejects.toMatchObject({ status: 429, message: expect.stringContaining('1.02 used') });

  const { rows } = await berth.call('usage_report', {});
  expect(rows.filter((row) => row.projectId === projectId)).toMatchObject([
    { model: MODEL, calls: 2, inputTokens: 1020, outputTokens: 14, cost: 1.02 },
  ]);
  expect((await berth.call('usage_export', {})).csv).toContain(",'=1+1 (proxy),2,1020,0,14,1.02");
});

test('a call that is cut off is counted by estimate', async () => {
  model.script({ text: 'x'.repeat(400), hold: new Promise(() => {}) });
  const app = await clientFor(berth, 'Impatient');
  for await (const _ of await app.chat.completions.create({
    model: MODEL,
    stream: true,
    messages: [{ role: 'user', content: 'Hi' }],
  }))
    break;
  const row = await until(async () =>
    (await berth.call('usage_report', {})).rows.find(({ caller }) => caller.startsWith('Impatient')),
  );
  expect(row.outputTokens).toBe(100);
});
