import { Channel, Collection, type Database, Emitter, newId } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';
import {
  type Arrangement,
  bringForward,
  groupOf,
  makeRoom,
  newPane,
  reconcile,
  replacedBy,
  type WantedPane,
} from '../../protocol/workbench/arrange.ts';
import type { Layout, LayoutNode } from '../../protocol/workbench/layout.ts';
import type { Pane, PaneCue, Placement } from '../../protocol/workbench/spaces.ts';

export const MAX_PANES_PER_SPACE = 1000;

export interface NewPane extends WantedPane {
  /** The id for a new pane, from a window that has already drawn it. */
  paneId?: string | undefined;
  /** Keeps it off the disk, so that it is gone after a restart. */
  transient?: boolean | undefined;
  /** Names the panes that it must not cover. */
  staysBehind?: ((front: Pane) => boolean) | undefined;
}

export type PaneChanges = Partial<Pick<Pane, 'key' | 'title' | 'params' | 'isPinned' | 'isPreview'>>;

interface Edit {
  put?: Pane[];
  remove?: Pane[];
  /** Applied before the layout is matched to the panes, and `after` once it has been. */
  before?(arrangement: Arrangement): Arrangement;
  after?(arrangement: Arrangement): Arrangement;
}

/** The panes of all spaces, and their layouts. Its owner makes one change at a time. */
export class Panes {
  readonly all = new Collection<Pane>({ scopeOf: (pane) => pane.spaceId });
  readonly layouts = new Collection<Layout>({ scopeOf: (layout) => layout.spaceId });
  readonly cues = new Channel<PaneCue>();
  readonly closed = new Emitter<Pane>();
  private readonly transientIds = new Set<string>();

  constructor(private readonly db: Database) {}

  async load(): Promise<void> {
    for (const row of await this.db.pane.findMany()) {
      this.all.set(row.paneId, { ...row, params: JSON.parse(row.params), placement: row.placement as Placement });
    }
  }

  addSpace(spaceId: string, storedLayout: string | null): void {
    const stored: Layout = storedLayout ? JSON.parse(storedLayout) : { revision: 0, root: null, recentPaneIds: [] };
    this.layouts.set(spaceId, { ...stored, spaceId, ...reconcile(stored, this.all.values(spaceId)) });
  }

  /** Forgets a space whose rows are gone. */
  dropSpace(spaceId: string): void {
    const panes = this.all.values(spaceId);
    for (const { paneId } of panes) this.forget(paneId);
    this.layouts.delete(spaceId);
    this.announceClosed(panes);
  }

  get(paneId: string): Pane {
    const pane = this.all.get(paneId);
    if (!pane) throw new ToolError('NOT_FOUND', `There is no tab ${paneId}. It may have been closed.`);
    return pane;
  }

  async open(spaceId: string, wanted: NewPane, makeActive: boolean): Promise<Pane> {
    const { kind, key, params, isPreview = false, paneId = newId('pane') } = wanted;
    const others = this.all.values(spaceId);
    const existing = others.find((pane) => pane.kind === kind && pane.key === key);
    if (!existing && others.length >= MAX_PANES_PER_SPACE) {
      throw new ToolError('LIMIT_EXCEEDED', `A space holds at most ${MAX_PANES_PER_SPACE} tabs. Close some first.`);
    }
    if (!existing && this.all.get(paneId)) {
      throw new ToolError('CONFLICT', `Another tab has the id ${paneId}. Leave paneId out to get a new one.`);
    }
    const pane: Pane = existing
      ? { ...existing, params: params ?? existing.params, isPreview: existing.isPreview && isPreview }
      : newPane(spaceId, paneId, wanted);
    if (wanted.transient) this.transientIds.add(pane.paneId);
    const replaced = existing ? [] : replacedBy(pane, others);
    await this.edit(spaceId, {
      put: [pane],
      remove: replaced,
      before: (layout) => (existing ? layout : makeRoom(layout, pane.paneId, wanted.split, replaced[0])),
      after: (layout) => {
        const front = this.all.get(groupOf(layout.root, pane.paneId)?.frontPaneId ?? '');
        return front && wanted.staysBehind?.(front) ? layout : bringForward(layout, pane.paneId, makeActive);
      },
    });
    this.announceClosed(replaced);
    return pane;
  }

  /** A tab that takes the key of another in its space replaces that one. */
  async update(paneId: string, changes: PaneChanges): Promise<void> {
    const pane = { ...this.get(paneId), ...changes };
    const isTwin = (other: Pane): boolean =>
      other.paneId !== paneId && other.kind === pane.kind && other.key === pane.key;
    await this.edit(pane.spaceId, {
      put: [{ ...pane, isPreview: pane.isPreview && !pane.isPinned }],
      remove: this.all.values(pane.spaceId).filter(isTwin),
    });
  }

  async remove(panes: Pane[]): Promise<void> {
    for (const spaceId of new Set(panes.map((pane) => pane.spaceId))) {
      await this.edit(spaceId, { remove: panes.filter((pane) => pane.spaceId === spaceId) });
    }
  }

  /** Takes a window's arrangement. Panes that it did not know of yet are added, and closed ones dropped. */
  arrange(spaceId: string, root: LayoutNode | null, activePaneId: string | undefined): Promise<Layout> {
    const active = activePaneId ? [activePaneId] : [];
    // A window that has not heard of the tab just opened from elsewhere must not cover it.
    const [latest] = this.layouts.get(spaceId)?.recentPaneIds ?? [];
    const isUnheardOf = latest !== undefined && !groupOf(root, latest);
    return this.edit(spaceId, {
      before: ({ recentPaneIds }) => ({ root, recentPaneIds: [...active, ...recentPaneIds] }),
      after: (matched) => (isUnheardOf ? bringForward(matched, latest, true) : matched),
    });
  }

  announceClosed(panes: Pane[]): void {
    const open = this.all.values();
    for (const pane of panes) {
      if (!open.some(({ kind, key }) => kind === pane.kind && key === pane.key)) this.closed.emit(pane);
    }
  }

  private forget(paneId: string): void {
    this.all.delete(paneId);
    this.transientIds.delete(paneId);
  }

  private async edit(spaceId: string, { put = [], remove = [], before, after }: Edit): Promise<Layout> {
    const current = this.layouts.get(spaceId);
    if (!current) throw new ToolError('NOT_FOUND', `There is no space ${spaceId}. It may have been closed.`);
    const touched = new Set([...put, ...remove].map((pane) => pane.paneId));
    const panes = [...this.all.values(spaceId).filter((pane) => !touched.has(pane.paneId)), ...put];
    const matched = reconcile(before?.(current) ?? current, panes);
    const layout = { spaceId, revision: current.revision + 1, ...(after?.(matched) ?? matched) };
    const rows = put
      .filter(({ paneId }) => !this.transientIds.has(paneId))
      .map((pane) => ({ ...pane, params: JSON.stringify(pane.params) }));
    await this.db.$transaction([
      ...remove.map(({ paneId }) => this.db.pane.deleteMany({ where: { paneId } })),
      ...rows.map((row) => this.db.pane.upsert({ where: { paneId: row.paneId }, create: row, update: row })),
      this.db.space.updateMany({ where: { spaceId }, data: { layout: JSON.stringify(layout) } }),
    ]);
    for (const { paneId } of remove) this.forget(paneId);
    for (const pane of put) this.all.set(pane.paneId, pane);
    this.layouts.set(spaceId, layout);
    return layout;
  }
}
