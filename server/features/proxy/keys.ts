import * as z from 'zod';
import { Collection, type Database, Emitter, hashSecret, newId, newSecret } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';

export const ProxyKey = z.object({
  keyId: z.string(),
  name: z.string(),
  projectId: z.string().nullable(),
  createdAt: z.number(),
});
export type ProxyKey = z.infer<typeof ProxyKey>;

/** Keys to the model proxy, kept as hashes. They are apart from Berth's tokens, so that they open nothing else. */
export class ProxyKeys {
  readonly all = new Collection<ProxyKey>();
  readonly revoked = new Emitter<string>();
  private readonly idsByHash = new Map<string, string>();

  constructor(private readonly db: Database) {}

  async load(): Promise<void> {
    for (const row of await this.db.proxyKey.findMany()) this.admit(row);
  }

  find(key: string): ProxyKey | undefined {
    return this.all.get(this.idsByHash.get(hashSecret(key)) ?? '');
  }

  async create(name: string, projectId: string | undefined): Promise<{ keyId: string; key: string }> {
    const key = `berth_proxy_${newSecret()}`;
    const keyId = newId('key');
    this.admit(await this.db.proxyKey.create({ data: { keyId, name, projectId, keyHash: hashSecret(key) } }));
    return { keyId, key };
  }

  async revoke(keyId: string): Promise<void> {
    if (!this.all.get(keyId))
      throw new ToolError('NOT_FOUND', `There is no proxy key ${keyId}. \`berth proxy key-list\` shows them.`);
    this.idsByHash.delete((await this.db.proxyKey.delete({ where: { keyId } })).keyHash);
    this.all.delete(keyId);
    this.revoked.emit(keyId);
  }

  private admit({
    keyHash,
    createdAt,
    ...key
  }: Omit<ProxyKey, 'createdAt'> & { keyHash: string; createdAt: Date }): void {
    this.idsByHash.set(keyHash, key.keyId);
    this.all.set(key.keyId, { ...key, createdAt: createdAt.getTime() });
  }
}
