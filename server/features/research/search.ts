import * as z from 'zod';
import { SEARCH_PROVIDERS, type SearchKind } from '../../protocol/agents/research.ts';
import { ToolError } from '../../protocol/result.ts';
import type { KeyStore } from '../model/index.ts';
import { request } from './request.ts';

export interface Provider {
  kind: SearchKind;
  baseUrl: string;
  apiKey?: string | undefined;
}

export const Hit = z.object({ title: z.string(), url: z.string(), snippet: z.string() });
export type Hit = z.infer<typeof Hit>;

const Text = z.string().nullish();
const Results = z.array(z.object({ title: Text, url: Text, content: Text, description: Text }));
const Reply = z.object({
  results: Results.optional(),
  web: z.object({ results: Results }).nullish(),
  unresponsive_engines: z.array(z.array(z.unknown())).optional(),
});
const KEY_NAME = 'research.provider';
const MAX_FIELD_CHARACTERS = 500;

type Asking = { path: string; params?: Record<string, string> } & RequestInit;

const ASKING: Record<SearchKind, (query: string, limit: number, key: string) => Asking> = {
  searxng: (q) => ({ path: 'search', params: { q, format: 'json' } }),
  brave: (q, limit, key) => ({
    path: 'res/v1/web/search',
    params: { q, count: String(limit), text_decorations: 'false' },
    headers: { accept: 'application/json', 'x-subscription-token': key },
  }),
  tavily: (query, limit, key) => ({
    path: 'search',
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ query, max_results: limit }),
  }),
};

function remedyFor(kind: SearchKind, status: number): string {
  if (status < 400) return 'It redirects. Set the address that it redirects to.';
  if (status === 429) return 'Its rate limit is reached. Wait, then retry.';
  if (kind === 'searxng' && status === 403) return 'Add json to search.formats in its settings.yml.';
  return status >= 500 ? 'Retry later.' : 'Check its address, key and quota in Settings, under Research.';
}

function parseReply(text: string, label: string): z.infer<typeof Reply> {
  try {
    return Reply.parse(JSON.parse(text));
  } catch {
    throw new ToolError('TOOL_FAILED', `The reply is not one of ${label}. Check its address in Settings.`);
  }
}

/** The user's search provider. Its address is stored with its key, so that the key can go nowhere else. */
export class Search {
  constructor(private readonly keys: KeyStore) {}

  async find(): Promise<Provider | undefined> {
    const stored = await this.keys.get(KEY_NAME);
    return stored ? JSON.parse(stored) : undefined;
  }

  async provider(): Promise<Provider> {
    const provider = await this.find();
    if (provider) return provider;
    throw new ToolError('NOT_FOUND', 'No search provider is set. The user can choose one in Settings, under Research.');
  }

  async set(kind: SearchKind, givenUrl: string | undefined, apiKey: string | undefined): Promise<void> {
    const { label, address } = SEARCH_PROVIDERS[kind];
    const baseUrl = givenUrl ?? address;
    if (!baseUrl) throw new ToolError('VALIDATION_ERROR', `Give the address of your ${label} instance.`);
    if (address && !apiKey) throw new ToolError('VALIDATION_ERROR', `${label} needs an API key.`);
    await this.keys.set(KEY_NAME, JSON.stringify({ kind, baseUrl, apiKey } satisfies Provider));
  }

  clear(): Promise<void> {
    return this.keys.delete(KEY_NAME);
  }

  async run(query: string, limit: number, signal: AbortSignal): Promise<Hit[]> {
    const { kind, baseUrl, apiKey = '' } = await this.provider();
    const { label } = SEARCH_PROVIDERS[kind];
    const { path, params, ...init } = ASKING[kind](query, limit, apiKey);
    const url = new URL(path, baseUrl.replace(/(\/search)?\/?$/, '/'));
    url.search = new URLSearchParams(params).toString();
    const { status, text } = await request(url, { ...init, signal });
    if (status >= 300)
      throw new ToolError('TOOL_FAILED', `${label} answered HTTP ${status}. ${remedyFor(kind, status)}`);
    const reply = parseReply(text, label);
    const results = reply.results ?? reply.web?.results ?? [];
    const silent = reply.unresponsive_engines?.map(([name]) => name).join(', ');
    if (results.length === 0 && silent)
      throw new ToolError('TOOL_FAILED', `${label} found nothing, and had no answer from ${silent}. Retry later.`);
    const brief = (field: string | null | undefined): string => (field ?? '').slice(0, MAX_FIELD_CHARACTERS);
    return results
      .flatMap(({ title, url, content, description }) =>
        url && /^https?:/.test(url) ? [{ title: brief(title), url, snippet: brief(content ?? description) }] : [],
      )
      .slice(0, limit);
  }
}
