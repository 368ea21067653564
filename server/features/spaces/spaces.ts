import pLimit from 'p-limit';
import { Collection, type Database, Emitter, newId } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Layout, LayoutNode } from '../../protocol/workbench/layout.ts';
import { lastShown, type Pane, SPACE_COLORS, type Space, type SpaceColor } from '../../protocol/workbench/spaces.ts';
import { type NewPane, type PaneChanges, Panes } from './panes.ts';

export interface PaneRequest extends NewPane {
  /** The space is `spaceId`, else that of `projectId`, else the one last looked at, else a new one. */
  spaceId?: string | undefined;
  projectId?: string | undefined;
  /** Whether it takes the keyboard. Background activity never should. */
  focus?: boolean | undefined;
  /** Makes it the active pane even without `focus`. Otherwise it never covers the pane that the user is in. */
  activate?: boolean | undefined;
  /** Passed once to the pane in each window, such as a line to show. */
  reveal?: Record<string, unknown> | undefined;
}

/** The spaces of the rail, each with its panes and their layout. Changes are stored, then pushed. */
export class Spaces {
  readonly all = new Collection<Space>();
  readonly panes: Panes['all'];
  readonly layouts: Panes['layouts'];
  readonly cues: Panes['cues'];
  /** Fires when the last pane of a kind and key is closed, alone or with its space. */
  readonly paneClosed: Panes['closed'];
  readonly spaceClosed = new Emitter<Space>();
  /** Names the space that is made when a pane opens in a project that has none. */
  nameOfProject: (projectId: string) => string | undefined = () => undefined;
  private readonly tabs: Panes;
  private readonly inTurn = pLimit(1);

  constructor(private readonly db: Database) {
    this.tabs = new Panes(db);
    ({ all: this.panes, layouts: this.layouts, cues: this.cues, closed: this.paneClosed } = this.tabs);
  }

  async load(): Promise<void> {
    await this.tabs.load();
    for (const { layout, color, ...space } of await this.db.space.findMany()) {
      this.all.set(space.spaceId, { ...space, color: color as SpaceColor });
      this.tabs.addSpace(space.spaceId, layout);
    }
  }

  /** In the rail's order. */
  list(): Space[] {
    return this.all.values().sort((first, second) => first.position - second.position);
  }

  get(spaceId: string): Space {
    const space = this.all.get(spaceId);
    if (!space) throw new ToolError('NOT_FOUND', `There is no space ${spaceId}. \`berth space list\` shows them.`);
    return space;
  }

  create(name: string, color?: SpaceColor): Promise<Space> {
    return this.inTurn(() => this.add(name, null, color));
  }

  /** The project's space, made if it has none. */
  forProject(projectId: string | null, name: string): Promise<Space> {
    return this.inTurn(() => this.list().find((space) => space.projectId === projectId) ?? this.add(name, projectId));
  }

  async resolve({ spaceId, projectId }: Pick<PaneRequest, 'spaceId' | 'projectId'>): Promise<Space> {
    if (spaceId) return this.get(spaceId);
    if (projectId) return this.forProject(projectId, this.nameOfProject(projectId) ?? 'Project');
    return lastShown(this.list()) ?? this.forProject(null, 'Home');
  }

  update(spaceId: string, changes: Partial<Pick<Space, 'name' | 'color' | 'shownAt' | 'position'>>): Promise<void> {
    return this.inTurn(async () => {
      const space = { ...this.get(spaceId), ...changes };
      const others = this.list().filter((other) => other.spaceId !== spaceId);
      const changed =
        changes.position === undefined
          ? [space]
          : others.toSpliced(changes.position, 0, space).map((each, position) => ({ ...each, position }));
      await this.db.$transaction(
        changed.map((data) => this.db.space.update({ where: { spaceId: data.spaceId }, data })),
      );
      for (const each of changed) this.all.set(each.spaceId, each);
    });
  }

  close(spaceId: string): Promise<void> {
    return this.inTurn(async () => {
      const space = this.get(spaceId);
      await this.db.space.delete({ where: { spaceId } });
      this.all.delete(spaceId);
      this.tabs.dropSpace(spaceId);
      this.spaceClosed.emit(space);
    });
  }

  /** Opens a pane, or brings forward the one of that kind and key, in every window that shows its space. */
  async showPane(request: PaneRequest): Promise<Pane> {
    const { focus = false, activate = false, reveal } = request;
    const { spaceId } = await this.resolve(request);
    const pane = await this.inTurn(() => this.tabs.open(spaceId, request, focus || activate));
    if (focus || reveal) this.cues.emit({ paneId: pane.paneId, focus, reveal }, spaceId);
    return pane;
  }

  updatePane(paneId: string, changes: PaneChanges): Promise<void> {
    return this.inTurn(() => this.tabs.update(paneId, changes));
  }

  /** Closes panes as the user does, with `paneClosed`. Those already gone are passed over. */
  dismissPanes(paneIds: string[]): Promise<void> {
    return this.inTurn(async () => {
      const panes = [...new Set(paneIds)].flatMap((paneId) => this.panes.get(paneId) ?? []);
      await this.tabs.remove(panes);
      this.tabs.announceClosed(panes);
    });
  }

  /** Closes every pane of that kind and key, without `paneClosed`: the feature already knows. */
  closePanes(kind: string, key: string): Promise<void> {
    return this.inTurn(() =>
      this.tabs.remove(this.panes.values().filter((pane) => pane.kind === kind && pane.key === key)),
    );
  }

  arrange(spaceId: string, root: LayoutNode | null, activePaneId: string | undefined): Promise<Layout> {
    return this.inTurn(() => this.tabs.arrange(spaceId, root, activePaneId));
  }

  private async add(name: string, projectId: string | null, chosen?: SpaceColor): Promise<Space> {
    const others = this.list();
    const usesOf = (color: SpaceColor): number => others.filter((other) => other.color === color).length;
    const color = chosen ?? SPACE_COLORS.reduce((best, each) => (usesOf(each) < usesOf(best) ? each : best));
    const position = (others.at(-1)?.position ?? -1) + 1;
    const space = { spaceId: newId('space'), name, color, projectId, position, shownAt: 0 };
    await this.db.space.create({ data: space });
    this.tabs.addSpace(space.spaceId, null);
    this.all.set(space.spaceId, space);
    return space;
  }
}
