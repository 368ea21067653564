import { beforeAll, describe, expect, test } from '@jest/globals';
import { startBerth, type TestBerth } from '../../testing/index.ts';
import { startLlamaCpp, startOllama } from './testing/local-servers.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

describe.each([
  { name: 'ollama', kind: 'ollama', start: startOllama },
  { name: 'llama.cpp', kind: 'openai-compatible', start: startLlamaCpp },
] as const)('$name', ({ name, kind, start }) => {
  const model = `${name}/chat`;
  beforeAll(async () => {
    await berth.call('model_provider_add', { name, kind, baseUrl: await start() });
  }, 600_000);

  test('streams a turn, with its own count of tokens and its real context size', async () => {
    const { projectId } = await berth.openProject();
    const { agentId } = await berth.call('agent_create', { projectId, model });
    const chunks: string[] = [];
    const { reply } = await berth.call(
      'agent_send',
      { agentId, text: 'Hello', wait: true },
      { onProgress: ({ output }) => output && chunks.push(output) },
    );
    expect(chunks.length).toBeGreaterThan(1);
    expect(reply).toContain(chunks.join('').trim());
    const { context } = (await berth.call('agent_read', { agentId })).conversation;
    expect(context.sizeTokens).toBe(16_384);
    expect(context.usedTokens).toBeGreaterThan(300);
    expect((await berth.call('model_list', {})).models.join()).toContain(model);
  });

  test('refuses a prompt that is too long, and never cuts it', async () => {
    expect(await berth.attempt('model_complete', { model, prompt: 'word '.repeat(8000) })).toMatchObject({
      error: { code: 'LIMIT_EXCEEDED' },
    });
  });
});
