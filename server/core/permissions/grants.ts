import { Grant, type Need } from '../../protocol/access/permissions.ts';
import { type Caller, clientIdOf } from '../../protocol/caller.ts';
import { ToolError } from '../../protocol/result.ts';
import { newId } from '../ids.ts';
import { Collection } from '../state/collection.ts';
import type { Database } from '../storage/database.ts';

export type GrantHolder = Pick<Grant, 'projectId' | 'callerId' | 'callerName' | 'lasts'>;

/** What the user has allowed beyond one call. */
export class Grants {
  readonly all = new Collection<Grant>();

  constructor(private readonly db: Database) {}

  async load(): Promise<void> {
    for (const row of await this.db.grant.findMany()) {
      this.all.set(row.grantId, Grant.parse({ ...row, createdAt: row.createdAt.getTime() }));
    }
  }

  heldBy({ kind, id, projectId }: Pick<Caller, 'kind' | 'id'> & { projectId: string }): Grant[] {
    // What was granted to all of a project's agents was not granted to its plugins.
    const holders = kind === 'plugin' ? [id] : [null, id, clientIdOf(id)];
    return this.all.values().filter((grant) => grant.projectId === projectId && holders.includes(grant.callerId));
  }

  async add(holder: GrantHolder, needs: readonly Need[]): Promise<Grant[]> {
    const createdAt = Date.now();
    const grants = needs.map(({ kind, target }) => ({ grantId: newId('grant'), ...holder, kind, target, createdAt }));
    await this.db.grant.createMany({ data: grants.map((grant) => ({ ...grant, createdAt: new Date(createdAt) })) });
    for (const grant of grants) this.all.set(grant.grantId, grant);
    return grants;
  }

  async revoke(grantId: string): Promise<void> {
    if (!this.all.get(grantId)) throw new ToolError('NOT_FOUND', `There is no grant ${grantId}. List them first.`);
    await this.revokeWhere((grant) => grant.grantId === grantId);
  }

  revokeHeldOnlyBy(id: string): Promise<void> {
    return this.revokeWhere(({ callerId }) => callerId !== null && clientIdOf(callerId) === id);
  }

  async revokeWhere(isRevoked: (grant: Grant) => boolean): Promise<void> {
    const grantIds = this.all.values().flatMap((grant) => (isRevoked(grant) ? [grant.grantId] : []));
    if (grantIds.length === 0) return;
    for (const grantId of grantIds) this.all.delete(grantId);
    await this.db.grant.deleteMany({ where: { grantId: { in: grantIds } } });
  }
}
