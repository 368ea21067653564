import { Collection, type Database, Emitter, newId } from '../../core/index.ts';
import type { Pane, Placement, Space } from '../../protocol/spaces.ts';

export interface PaneRequest {
  /** The space is `spaceId`, else that of `projectId`, else the one last looked at, else a new one. */
  spaceId?: string | undefined;
  projectId?: string | undefined;
  kind: string;
  key: string;
  title: string;
  params?: Record<string, unknown>;
  placement?: Placement;
  /** Whether it takes the keyboard. Background activity never should. */
  focus?: boolean;
}

export class Spaces {
  readonly all = new Collection<Space>();
  readonly panes = new Collection<Pane>({ scopeOf: (pane) => pane.spaceId });
  /** Fires when the last pane of a kind and key is closed, alone or with its space. */
  readonly paneClosed = new Emitter<Pane>();

  constructor(private readonly db: Database) {}

  async load(): Promise<void> {
    for (const space of await this.db.space.findMany()) this.all.set(space.spaceId, space);
    for (const row of await this.db.pane.findMany()) {
      this.panes.set(row.paneId, { ...row, params: JSON.parse(row.params), placement: row.placement as Placement });
    }
  }

  /** The project's space, made if it has none. */
  async forProject(projectId: string | null, name: string): Promise<Space> {
    const existing = this.all.values().find((space) => space.projectId === projectId);
    if (existing) return existing;
    const space = { spaceId: newId('space'), name, projectId, position: this.all.values().length };
    this.all.set(space.spaceId, space);
    await this.db.space.create({ data: space });
    return space;
  }

  async resolve({ spaceId, projectId }: Pick<PaneRequest, 'spaceId' | 'projectId'>): Promise<Space> {
    const named = spaceId ? this.all.get(spaceId) : projectId ? undefined : this.all.values()[0];
    return named ?? this.forProject(projectId ?? null, 'Space');
  }

  /** Opens a pane, or brings forward the one of that kind and key. */
  async showPane(request: PaneRequest): Promise<Pane> {
    const { kind, key, title, params = {}, placement = 'main' } = request;
    const { spaceId } = await this.resolve(request);
    const existing = this.panes.values(spaceId).find((pane) => pane.kind === kind && pane.key === key);
    if (existing) return existing;
    const pane = { paneId: newId('pane'), spaceId, kind, key, title, params, placement };
    this.panes.set(pane.paneId, pane);
    await this.db.pane.create({ data: { ...pane, params: JSON.stringify(params) } });
    return pane;
  }

  /** Closes every pane of that kind and key, without `paneClosed`: the feature already knows. */
  async closePanes(kind: string, key: string): Promise<void> {
    await this.db.pane.deleteMany({ where: { kind, key } });
    for (const pane of this.panes.values()) if (pane.kind === kind && pane.key === key) this.panes.delete(pane.paneId);
  }
}
