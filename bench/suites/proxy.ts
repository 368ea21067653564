// What the model proxy adds to the first token, with the default policy redacting.
import { median, type Row, type Suite, scratchFolder, sourceFiles, startBerth, startModel } from '../lib/index.ts';

const WARM_UPS = 30;
const CALLS = 200;

async function firstTokenMs(baseUrl: string, key: string, model: string, content: string): Promise<number> {
  const body = JSON.stringify({ model, stream: true, messages: [{ role: 'user', content }] });
  const startedAt = performance.now();
  const response = await fetch(`${baseUrl}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}` },
    body,
  });
  let ms: number | undefined;
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    if (Buffer.from(read.value).includes('first-token')) ms ??= performance.now() - startedAt;
  }
  if (ms === undefined) throw new Error(`No token came from ${baseUrl}.`);
  return ms;
}

export const run: Suite = async () => {
  const [berth, model] = await Promise.all([startBerth(scratchFolder()), startModel()]);
  model.otherwise = 'first-token';
  await berth.call('model_provider_add', { name: 'bench', kind: 'openai-compatible', baseUrl: model.baseUrl });
  await berth.call('policy_update', { policyId: 'default', includeLocal: true });
  const { key, baseUrl } = await berth.call('proxy_key_create', { name: 'Bench' });
  const prompts = {
    'a one-line prompt': 'Hello',
    'a new 100 KB prompt': [...sourceFiles(120)]
      .map(([, text]) => text)
      .join('')
      .slice(0, 100_000),
  };
  const rows: Row[] = [];
  for (const [name, prompt] of Object.entries(prompts)) {
    const added: number[] = [];
    for (let count = -WARM_UPS; count < CALLS; count++) {
      const direct = await firstTokenMs(model.baseUrl, '', 'scripted', `${count} ${prompt}`);
      const proxied = await firstTokenMs(baseUrl, key, 'bench/scripted', `${count} ${prompt}`);
      if (count >= 0) added.push(proxied - direct);
      model.script();
    }
    rows.push({
      measure: `Added to the first token by the proxy, ${name}`,
      unit: 'ms',
      berth: median(added),
      against: { name: 'allowed', value: 5 },
      target: { atMost: 1 },
    });
  }
  return rows;
};
