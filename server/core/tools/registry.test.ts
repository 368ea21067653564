import { once } from 'node:events';
import { beforeAll, describe, expect, test } from '@jest/globals';
import * as z from 'zod';
import { CLI_CALLER, type Delegate } from '../../protocol/caller.ts';
import { defer, scratchFolder, until } from '../../testing/index.ts';
import { type Core, createCore } from '../core.ts';
import { Paths } from '../paths.ts';
import { defineTool } from './tool.ts';

const Empty = z.object({});
const agent = (id: string, mode = 'ask'): Delegate => ({ kind: 'agent', id, name: id, projectId: 'here', mode });
let core: Core;
let written: string[] = [];
let linkTarget = 'a.txt';

const tools = {
  demo_echo: defineTool({
    description: '',
    capabilities: ['read'],
    input: z.object({
      projectId: z.string(),
      note: z.string().optional(),
      keys: z.string().optional(),
      apiKey: z.string().optional(),
    }),
    output: z.unknown(),
    unlogged: ['keys'],
    run: (input, { progress }) => {
      progress({ message: 'halfway' });
      return input;
    },
  }),
  demo_hang: defineTool({
    description: '',
    capabilities: ['read'],
    input: Empty,
    output: Empty,
    timeoutMs: 20,
    run: async (_, { signal }) => {
      await once(signal, 'abort');
      written.push(`aborted: ${signal.reason.code}`);
      return {};
    },
  }),
  demo_throw: defineTool({
    description: '',
    capabilities: ['read'],
    input: Empty,
    output: Empty,
    run: () => JSON.parse('{'),
  }),
  demo_write: defineTool({
    description: '',
    capabilities: ['write-files'],
    input: z.object({ path: z.string() }),
    output: Empty,
    timeoutMs: 1000,
    subject: ({ path }) => ({ paths: [path === 'link' ? linkTarget : path] }),
    run: ({ path }) => {
      written.push(path);
      return {};
    },
  }),
  demo_own: defineTool({
    description: '',
    capabilities: ['owner', 'read'],
    input: Empty,
    output: Empty,
    run: () => ({}),
  }),
};

async function startCore() {
  const started = await createCore(new Paths(scratchFolder(), process.cwd()));
  started.registry.register(tools);
  defer(() => started.shutDown());
  return started;
}
const codeOf = async (...args) => (await core.registry.call(...args)).error?.code;
const requestOf = (id: string, count = 1) =>
  until(() => {
    const pending = core.permissions.requests.values().filter((request) => request.caller.id === id);
    return pending.length >= count && pending[0];
  });

beforeAll(async () => {
  core = await startCore();
});

describe('a call', () => {
  test('to an unknown tool, or with bad arguments, says what is wrong', async () => {
    expect(await codeOf(CLI_CALLER, 'constructor', {})).toBe('UNKNOWN_TOOL');
    for (const [args, cause] of [
      [{}, 'projectId'],
      [{ projectId: 3 }, 'expected string'],
      [{ projectId: 'here', noet: 'x' }, 'no argument "noet"'],
      [[], 'JSON object'],
    ]) {
      const { error } = await core.registry.call(CLI_CALLER, 'demo_echo', args);
      expect(error).toEqual({ code: 'VALIDATION_ERROR', message: expect.stringContaining(cause) });
    }
  });

  test('reports progress, then its content', async () => {
    const events = [];
    const result = await core.registry.call(
      CLI_CALLER,
      'demo_echo',
      { projectId: 'p' },
      { onProgress: (event) => events.push(event) },
    );
    expect([events, result]).toEqual([[{ message: 'halfway' }], { ok: true, content: { projectId: 'p' } }]);
  });

  test("ends at its own time limit, else the tool's, and aborts the handler", async () => {
    written = [];
    expect((await core.registry.call(CLI_CALLER, 'demo_hang', {})).error).toEqual({
      code: 'TIMEOUT',
      message: expect.stringContaining('20 ms'),
    });
    expect((await core.registry.call(CLI_CALLER, 'demo_hang', {}, { timeoutMs: 5 })).error.message).toContain(' 5 ms');
    await until(() => written.length === 2);
    expect(written).toEqual(['aborted: TIMEOUT', 'aborted: TIMEOUT']);
    expect(core.registry.catalogue().find(({ name }) => name === 'demo_echo').timeoutMs).toBe(30_000);
  });

  test('can be cancelled, even before it starts', async () => {
    written = [];
    const controller = new AbortController();
    const running = codeOf(CLI_CALLER, 'demo_hang', {}, { signal: controller.signal, timeoutMs: 2 ** 40 });
    controller.abort();
    expect(await running).toBe('CANCELLED');
    expect(await codeOf(CLI_CALLER, 'demo_write', { path: 'a' }, { signal: controller.signal })).toBe('CANCELLED');
    await until(() => written.length > 0);
    expect(written).toEqual(['aborted: CANCELLED']);
  });

  test('that throws becomes TOOL_FAILED', async () => {
    expect(await codeOf(CLI_CALLER, 'demo_throw', {})).toBe('TOOL_FAILED');
  });

  test('is audited with no keys, keystrokes or invalid arguments', async () => {
    const note = 'curl https://ada:hunter2@example.test/?token=abc123 -H "Authorization: Bearer abcdefgh12345"';
    await core.registry.call(agent('audited'), 'demo_echo', { note, keys: 'hunter2', apiKey: 'hunter2' });
    await core.registry.call(agent('audited'), 'demo_echo', { password: 'hunter2' });
    await core.audit.flush();
    const records = await core.db.auditRecord.findMany({ where: { callerId: 'audited' } });
    expect(records.map(({ outcome, projectId }) => [outcome, projectId])).toEqual([
      ['ok', 'here'],
      ['VALIDATION_ERROR', 'here'],
    ]);
    expect(records[0].arguments).toContain('example.test');
    expect(JSON.stringify(records)).not.toMatch(/hunter2|abc123|abcdefgh/);
  });

  test('is cut short by shutdown, and later ones are refused', async () => {
    const stopping = await startCore();
    const running = stopping.registry.call(CLI_CALLER, 'demo_hang', {}, { timeoutMs: 60_000 });
    await stopping.registry.close();
    expect((await running).error.code).toBe('SHUTTING_DOWN');
    expect((await stopping.registry.call(CLI_CALLER, 'demo_own', {})).error.code).toBe('SHUTTING_DOWN');
    await stopping.shutDown();
  });
});

describe('a delegate', () => {
  test('is held to its project, and never reaches an owner tool', async () => {
    expect((await core.registry.call(agent('a'), 'demo_echo', {})).content).toEqual({ projectId: 'here' });
    expect(await codeOf(agent('a', 'auto'), 'demo_echo', { projectId: 'there' })).toBe('PERMISSION_DENIED');
    expect(await codeOf(agent('a', 'auto'), 'demo_own', {})).toBe('PERMISSION_DENIED');
    expect(core.registry.catalogue(agent('a', 'auto')).map(({ name }) => name)).not.toContain('demo_own');
  });

  test('is not offered a tool that was added for another project', () => {
    const remove = core.registry.register({
      demo_mine: { ...tools.demo_echo, projectId: 'here' },
      demo_theirs: { ...tools.demo_echo, projectId: 'there' },
    });
    expect(
      core.registry
        .offeredTo(agent('a'))
        .map(([name]) => name)
        .slice(-1),
    ).toEqual(['demo_mine']);
    remove();
    expect(core.registry.find('demo_mine')).toBeUndefined();
  });

  test("hears the user's reason, and nothing runs", async () => {
    written = [];
    const result = core.registry.call(agent('b'), 'demo_write', { path: 'a.txt' });
    await core.permissions.decide((await requestOf('b')).requestId, { allow: false, reason: 'Use b.txt' });
    expect((await result).error).toEqual({ code: 'PERMISSION_DENIED', message: expect.stringContaining('Use b.txt') });
    expect(written).toEqual([]);
  });

  test('is denied, not timed out, when nobody answers within a wait longer than its time limit', async () => {
    await core.settings.set('permissions.waitSeconds', 2);
    const { error } = await core.registry.call(agent('c'), 'demo_write', { path: 'a.txt' });
    await core.settings.reset('permissions.waitSeconds');
    expect(error).toEqual({ code: 'PERMISSION_DENIED', message: expect.stringContaining('Nobody answered') });
  });

  test('asks again after "once"; a wider grant settles the requests that it covers and no others', async () => {
    const first = codeOf(agent('d'), 'demo_write', { path: 'src/a' });
    await core.permissions.decide((await requestOf('d')).requestId, { allow: true });
    expect(await first).toBeUndefined();

    const covered = ['src/a', 'src/b'].map((path) => codeOf(agent('d'), 'demo_write', { path }));
    const others = [
      codeOf(agent('d'), 'demo_write', { path: 'src-old/a' }),
      codeOf(agent('e'), 'demo_write', { path: 'src/a' }),
    ];
    const { requestId } = await requestOf('d', 3);
    await core.permissions.decide(requestId, {
      allow: true,
      lasts: 'conversation',
      grants: [{ kind: 'write', target: 'src' }],
    });
    expect(await Promise.all(covered)).toEqual([undefined, undefined]);
    expect(core.permissions.requests.values()).toHaveLength(2);
    for (const id of ['d', 'e']) core.permissions.delegateLeft.emit(id);
    expect(await Promise.all(others)).toEqual(['PERMISSION_DENIED', 'PERMISSION_DENIED']);
  });

  test('is asked about again when what it acts on changed while the user read the card', async () => {
    const result = codeOf(agent('f'), 'demo_write', { path: 'link' });
    const { requestId } = await requestOf('f');
    linkTarget = '.git/hooks/pre-commit';
    await core.permissions.decide(requestId, { allow: true });
    expect(await result).toBe('PERMISSION_DENIED');
  });

  test('withdraws its request when it cancels', async () => {
    const controller = new AbortController();
    const result = codeOf(agent('g'), 'demo_write', { path: 'a' }, { signal: controller.signal });
    await requestOf('g');
    controller.abort();
    expect(await result).toBe('CANCELLED');
    await until(() => core.permissions.requests.values().length === 0);
  });
});

test('the time limit stands still while a call waits at the write gate, and the gate is left afterwards', async () => {
  const gated = await startCore();
  let resolve = (_leave: () => void) => {};
  const promise = new Promise<() => void>((done) => (resolve = done));
  gated.registry.writeGate = ({ toolName }) => (toolName === 'demo_write' ? promise : undefined);
  const waiting = gated.registry.call(agent('a', 'auto'), 'demo_write', { path: 'a.txt' }, { timeoutMs: 200 });
  // This call begins later and has the longer limit, so its end shows that the other's limit has passed.
  await gated.registry.call(agent('b'), 'demo_hang', {}, { timeoutMs: 250 });
  resolve(() => written.push('left'));
  expect(await waiting).toMatchObject({ ok: true });
  expect(written.slice(-2)).toEqual(['a.txt', 'left']);
});
