import { Collection, type Database, Emitter, newId } from '../../core/index.ts';
import { type Provider, ProviderKind } from '../../protocol/models/models.ts';
import { ToolError } from '../../protocol/result.ts';
import type { KeyStore } from './key-store.ts';

export const DEFAULT_URLS: Record<ProviderKind, string | undefined> = {
  ollama: 'http://127.0.0.1:11434',
  'openai-compatible': undefined,
  openai: 'https://api.openai.com/v1',
  anthropic: 'https://api.anthropic.com/v1',
  google: 'https://generativelanguage.googleapis.com/v1beta',
};

export interface ProviderFields {
  baseUrl?: string | undefined;
  /** Empty removes it. */
  apiKey?: string | undefined;
  contextTokens?: number | null | undefined;
}

type Row = Omit<Provider, 'kind' | 'isLocal'> & { kind: string };

export function isLoopback(url: string): boolean {
  return /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(new URL(url).hostname);
}

/** Accepts an address as people paste it: with a trailing slash, or with the endpoint's own path. */
function tidyUrl(kind: ProviderKind, given: string | undefined): string {
  const text = given?.trim() || DEFAULT_URLS[kind];
  const url = URL.parse(text ?? '');
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ToolError('VALIDATION_ERROR', 'baseUrl must be the address of its API, as in http://localhost:8080/v1.');
  }
  if (url.username || url.password || url.search) {
    throw new ToolError('VALIDATION_ERROR', 'baseUrl cannot hold a password or a query. Give the key as apiKey.');
  }
  const path = url.pathname.replace(/\/$/, '').replace(/\/chat\/completions$/, '');
  return url.origin + (kind === 'ollama' ? path.replace(/\/(v1|api)$/, '') : path);
}

/** The model servers that the user has set up. */
export class Providers {
  readonly all = new Collection<Provider>();
  readonly changed = new Emitter<void>();

  constructor(
    private readonly db: Database,
    private readonly keys: KeyStore,
  ) {}

  async load(): Promise<void> {
    for (const row of await this.db.modelProvider.findMany()) this.publish(row);
  }

  get(providerId: string): Provider {
    const provider = this.all.get(providerId);
    if (!provider) throw new ToolError('NOT_FOUND', `There is no provider ${providerId}. List them first.`);
    return provider;
  }

  /** Splits `<provider name>/<model>`. The model's own id may hold slashes. */
  resolve(model: string): { provider: Provider; modelId: string } {
    const [name, ...rest] = model.split('/');
    const provider = this.all.values().find((each) => each.name === name);
    if (provider) return { provider, modelId: rest.join('/') };
    const known = this.all.values().map((each) => each.name);
    const hint = known.length > 0 ? `Yours are: ${known.join(', ')}.` : 'Add one in Settings, under Models.';
    throw new ToolError('NOT_FOUND', `There is no model provider named "${name}". ${hint}`);
  }

  async keyOf({ providerId, name, hasKey }: Provider): Promise<string | undefined> {
    const key = hasKey ? await this.keys.get(providerId) : undefined;
    if (hasKey && !key)
      throw new ToolError('NOT_FOUND', `The key of ${name} cannot be found. Enter it again in Settings.`);
    return key;
  }

  async add(
    name: string,
    kind: ProviderKind,
    { baseUrl, apiKey, contextTokens = null }: ProviderFields,
  ): Promise<Provider> {
    if (this.all.values().some((each) => each.name === name)) {
      throw new ToolError(
        'CONFLICT',
        `A provider is already named "${name}". Choose another name, or update that one.`,
      );
    }
    const providerId = newId('provider');
    const data = { providerId, name, kind, baseUrl: tidyUrl(kind, baseUrl), hasKey: Boolean(apiKey), contextTokens };
    if (apiKey) await this.keys.set(providerId, apiKey);
    return this.publish(await this.db.modelProvider.create({ data }));
  }

  async update(providerId: string, { apiKey, ...fields }: ProviderFields): Promise<void> {
    const old = this.get(providerId);
    const baseUrl = tidyUrl(old.kind, fields.baseUrl ?? old.baseUrl);
    if (old.hasKey && apiKey === undefined && new URL(baseUrl).origin !== new URL(old.baseUrl).origin) {
      throw new ToolError(
        'VALIDATION_ERROR',
        'A key goes only to the server that it was given for. Enter it again with the new address.',
      );
    }
    if (apiKey) await this.keys.set(providerId, apiKey);
    else if (apiKey === '') await this.keys.delete(providerId);
    const hasKey = apiKey === undefined ? old.hasKey : apiKey !== '';
    const contextTokens = fields.contextTokens === undefined ? old.contextTokens : fields.contextTokens;
    this.publish(
      await this.db.modelProvider.update({ where: { providerId }, data: { baseUrl, hasKey, contextTokens } }),
    );
  }

  async remove(providerId: string): Promise<void> {
    if (this.get(providerId).hasKey) await this.keys.delete(providerId);
    await this.db.modelProvider.delete({ where: { providerId } });
    this.all.delete(providerId);
    this.changed.emit();
  }

  private publish(row: Row): Provider {
    const provider = { ...row, kind: ProviderKind.parse(row.kind), isLocal: isLoopback(row.baseUrl) };
    this.all.set(row.providerId, provider);
    this.changed.emit();
    return provider;
  }
}
