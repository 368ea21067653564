import * as z from 'zod';
import { type Caller, clientIdOf, type Delegate, MODES, type Mode } from '../../protocol/caller.ts';
import { ToolError } from '../../protocol/result.ts';
import { hashSecret, newId, newSecret } from '../ids.ts';
import { Collection } from '../state/collection.ts';
import { type Dispose, Emitter } from '../state/emitter.ts';
import type { Database } from '../storage/database.ts';
import { Tickets } from './tickets.ts';

/** Someone who holds a lasting token: a signed-in browser, a script or an MCP client. */
export const Client = z.object({
  clientId: z.string(),
  kind: z.enum(['ui', 'script', 'mcp']),
  name: z.string(),
  projectId: z.string().nullable(),
  mode: z.enum(MODES).nullable(),
  createdAt: z.number(),
});
export type Client = z.infer<typeof Client>;

const LOGIN_CODE_MS = 15 * 60 * 1000;

/** Who holds which bearer token. Only hashes are kept. */
export class Tokens {
  readonly clients = new Collection<Client>();
  /** Fires with a client's id. Its open connections must end. */
  readonly revoked = new Emitter<string>();
  private readonly holders = new Map<string, () => Caller | undefined>();
  private readonly revokedIds = new Set<string>();
  private readonly loginCodes = new Tickets<object>(LOGIN_CODE_MS);

  constructor(private readonly db: Database) {}

  async load(): Promise<void> {
    for (const { tokenHash, ...row } of await this.db.client.findMany()) {
      this.admit(tokenHash, Client.parse({ ...row, createdAt: row.createdAt.getTime() }));
    }
  }

  callerOf(token: string): Caller | undefined {
    return this.holders.get(hashSecret(token))?.();
  }

  /** The client, or one of its connections, as a caller, with its present mode; undefined once it is revoked. */
  callerOfClient(id: string): Caller | undefined {
    const client = this.clients.get(clientIdOf(id));
    if (!client) return undefined;
    const { kind, name, projectId, mode } = client;
    if (kind !== 'mcp') return { kind, id, name };
    return projectId && mode ? { kind, id, name, projectId, mode } : undefined;
  }

  /** A token for this run of the server only. `current` is asked on each use, so that a change of mode applies at once. */
  lend(current: () => Caller | undefined): { token: string; withdraw: Dispose } {
    const token = `berth_${newSecret()}`;
    const hash = hashSecret(token);
    this.holders.set(hash, current);
    return { token, withdraw: () => this.holders.delete(hash) };
  }

  async create(
    kind: Client['kind'],
    name: string,
    binding?: Pick<Delegate, 'projectId' | 'mode'> & { id?: string },
  ): Promise<{ clientId: string; token: string }> {
    const token = `berth_${newSecret()}`;
    const tokenHash = hashSecret(token);
    const row = {
      clientId: binding?.id ?? newId('client'),
      kind,
      name,
      projectId: binding?.projectId ?? null,
      mode: binding?.mode ?? null,
    };
    const { createdAt } = await this.db.client.create({ data: { ...row, tokenHash } });
    this.admit(tokenHash, { ...row, createdAt: createdAt.getTime() });
    return { clientId: row.clientId, token };
  }

  async setMode(clientId: string, mode: Mode): Promise<void> {
    if (this.require(clientId).kind !== 'mcp')
      throw new ToolError('VALIDATION_ERROR', 'Only an MCP client has a mode.');
    await this.db.client.update({ where: { clientId }, data: { mode } });
    this.clients.update(clientId, { mode });
  }

  async revoke(clientId: string): Promise<void> {
    this.require(clientId);
    const { tokenHash } = await this.db.client.delete({ where: { clientId } });
    this.holders.delete(tokenHash);
    this.clients.delete(clientId);
    this.revokedIds.add(clientId);
    this.revoked.emit(clientId);
  }

  wasRevoked(callerId: string): boolean {
    return this.revokedIds.has(callerId);
  }

  newLoginCode(): string {
    return this.loginCodes.issue({});
  }

  /** Trades a single-use code for a browser's own token. A browser that is signed in keeps the one it has. */
  async signIn(code: string, name: string, previousToken = ''): Promise<string | undefined> {
    if (!this.loginCodes.redeem(code)) return undefined;
    return this.callerOf(previousToken)?.kind === 'ui' ? previousToken : (await this.create('ui', name)).token;
  }

  private require(clientId: string): Client {
    const client = this.clients.get(clientId);
    if (!client) throw new ToolError('NOT_FOUND', `There is no client ${clientId}. \`berth client list\` shows them.`);
    return client;
  }

  private admit(tokenHash: string, client: Client): void {
    this.clients.set(client.clientId, client);
    this.holders.set(tokenHash, () => this.callerOfClient(client.clientId));
  }
}
