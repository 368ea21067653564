import { store } from '../../../lib/index.ts';
import type { Cases, Stage } from '../stage.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

/** Usually 2 providers, 3 policies, 3 keys, a prompt of 300 lines, and 10 rows of usage on each of 30 days. */
export async function models({ call, many, repeat, code, model, berth }: Stage): Promise<Cases> {
  const provider = (turn: unknown) => ({ name: `other${turn}`, kind: 'ollama' as const, baseUrl: model.origin });
  const policy = (turn: unknown) => ({
    rule: { kind: 'pattern' as const, pattern: `text ${turn}7'` },
    action: 'warn' as const,
  });
  const price = (turn: unknown) => ({ model: `bench/model${turn}`, input: 1, output: 5 });
  const [{ providerId } = { providerId: '' }] = await repeat(2, (index) =>
    call('model_provider_add', provider(`-${index}`)),
  );
  const [{ policyId } = { policyId: '' }] = await repeat(3, (index) => call('policy_create', policy(index)));
  await call('policy_create', { rule: { kind: 'secrets' }, action: 'redact', includeLocal: true });
  await repeat(3, (index) => call('proxy_key_create', { name: `Key ${index}` }));
  await repeat(3, (index) => call('usage_price_set', price(index)));
  const data = many(300, (row) => ({
    day: new Date(Date.now() - (row % 30) * DAY_MS).toISOString().slice(0, 10),
    ...{ model: `bench/model${Math.floor(row / 30)}`, projectId: berth.projectId, caller: 'Agent' },
    ...{ calls: 20, inputTokens: 90_000, cachedTokens: 0, outputTokens: 4000 },
  }));
  await store(berth.home, (db) => db.modelUsage.createMany({ data }));
  return {
    model_provider_list: {},
    model_list: {},
    model_find_ollama: {},
    model_pull: { model: 'other-0/scripted' },
    model_complete: { model: 'bench/scripted', prompt: code(300) },
    model_provider_update: (turn) => ({ providerId, apiKey: `key${turn}` }),
    model_provider_remove: (turn) => call('model_provider_add', provider(turn)),
    model_provider_add: provider,
    usage_report: {},
    usage_export: {},
    usage_price_list: {},
    usage_price_remove: (turn) => call('usage_price_set', price(turn)).then(() => ({ model: price(turn).model })),
    usage_price_set: price,
    policy_list: {},
    policy_notices: {},
    policy_update: (turn) => ({ policyId, isEnabled: turn % 2 === 0 }),
    policy_remove: (turn) => call('policy_create', policy(turn)),
    policy_create: policy,
    proxy_key_list: {},
    proxy_key_revoke: async () => ({ keyId: (await call('proxy_key_create', { name: 'Passing' })).keyId }),
    proxy_key_create: { name: 'New' },
  };
}
