import { compareEntries, type FileEntry, type TreeUpdate } from '@protocol/files/files.ts';
import { isUnder, parentOf } from '@protocol/files/paths.ts';
import { messageOf } from '@protocol/result.ts';
import { createStore, type StoreApi } from 'zustand';
import { call, watchChannel } from '@/_client/index.ts';

const MAX_FOLDER_ENTRIES = 500_000;

export interface Folder {
  entries: FileEntry[];
  /** Why it is empty or cut short. */
  problem?: string | undefined;
}

/** A name being typed: for a new entry in `folder`, or for `renamed`. */
export interface Naming {
  folder: string;
  kind: FileEntry['kind'];
  renamed?: string;
}

export interface TreeState {
  /** Those that are loaded, by path. The project's own is ''. */
  folders: ReadonlyMap<string, Folder>;
  expanded: ReadonlySet<string>;
  selected: ReadonlySet<string>;
  /** The row that the keyboard is on, and the one from which Shift selects. */
  cursor: string | undefined;
  anchor: string | undefined;
  naming: Naming | undefined;
  clipboard: { paths: ReadonlySet<string>; isCut: boolean } | undefined;
  dropFolder: string | undefined;
}

function readExpanded(key: string): string[] {
  return localStorage.getItem(key)?.split('\0').filter(Boolean) ?? [];
}

/** One project's tree in this window: what is loaded, open and selected. */
export class TreeModel {
  private static readonly models = new Map<string, TreeModel>();
  readonly store: StoreApi<TreeState>;
  /** Each step takes back one change made here. */
  readonly undoSteps: (() => Promise<unknown>)[] = [];
  /** The updates that arrived while a folder was being listed, which the listing may predate. */
  private readonly loading = new Map<string, TreeUpdate[]>();

  private constructor(readonly projectId: string) {
    const key = `berth.tree.${projectId}`;
    this.store = createStore<TreeState>(() => ({
      folders: new Map(),
      expanded: new Set(readExpanded(key)),
      selected: new Set(),
      cursor: undefined,
      anchor: undefined,
      naming: undefined,
      clipboard: undefined,
      dropFolder: undefined,
    }));
    this.store.subscribe(({ expanded }, before) => {
      if (expanded !== before.expanded) localStorage.setItem(key, [...expanded].join('\0'));
    });
  }

  static of(projectId: string): TreeModel {
    const model = TreeModel.models.get(projectId) ?? new TreeModel(projectId);
    TreeModel.models.set(projectId, model);
    return model;
  }

  get state(): TreeState {
    return this.store.getState();
  }

  set(changes: Partial<TreeState>): void {
    this.store.setState(changes);
  }

  /** Loads the tree and keeps it live, until the result is called. */
  follow(): () => void {
    let isFirst = true;
    const stop = watchChannel('treeUpdates', this.projectId, (update) => {
      if (update.type === 'events') for (const event of update.events) this.apply(event);
      else if (!isFirst) this.reload();
      isFirst = false;
    });
    this.reload();
    return stop;
  }

  /** Lists every open folder at once, and forgets the closed ones. */
  reload(): void {
    const open = this.openUnder('');
    this.set({ folders: new Map([...this.state.folders].filter(([path]) => open.includes(path))) });
    for (const folder of open) void this.load(folder);
  }

  entryAt(path: string | undefined): FileEntry | undefined {
    return path ? this.state.folders.get(parentOf(path))?.entries.find((entry) => entry.path === path) : undefined;
  }

  /** Where something new goes when `path` is the target: in it, or beside a file. */
  folderFor(path: string | undefined): string {
    const entry = this.entryAt(path);
    return entry?.kind === 'folder' ? entry.path : parentOf(entry?.path ?? '');
  }

  toggle(folder: string, isOpen: boolean = !this.state.expanded.has(folder)): void {
    if (folder === '' || isOpen === this.state.expanded.has(folder)) return;
    const expanded = new Set(this.state.expanded);
    if (isOpen) expanded.add(folder);
    else expanded.delete(folder);
    this.set({ expanded });
    if (isOpen) for (const each of this.openUnder(folder)) void this.load(each);
  }

  select(paths: readonly string[]): void {
    this.set({ selected: new Set(paths), cursor: paths.at(-1), anchor: paths.at(-1) });
  }

  startRenaming({ path, kind }: FileEntry): void {
    this.set({ naming: { folder: parentOf(path), kind, renamed: path } });
  }

  /** Opens a folder and those above it. */
  openDownTo(folder: string): void {
    if (folder !== '') this.openDownTo(parentOf(folder));
    this.toggle(folder, true);
  }

  reveal(...paths: string[]): void {
    for (const folder of new Set(paths.map(parentOf))) this.openDownTo(folder);
    this.select(paths);
  }

  /** `folder`, and the folders under it that show when it is open. */
  private openUnder(folder: string): string[] {
    const { expanded } = this.state;
    const shows = (path: string): boolean => path === folder || (expanded.has(path) && shows(parentOf(path)));
    return [folder, ...[...expanded].filter((path) => path !== folder && isUnder(path, folder) && shows(path))];
  }

  private async load(path: string): Promise<void> {
    const missed: TreeUpdate[] = [];
    this.loading.set(path, missed);
    const args = { projectId: this.projectId, path: path || '.', limit: MAX_FOLDER_ENTRIES };
    const folder = await call('workspace_list', args).then(
      ({ entries, truncated }): Folder => ({
        entries,
        problem: truncated ? `Only the first ${MAX_FOLDER_ENTRIES.toLocaleString('en')} are shown.` : undefined,
      }),
      (error: unknown): Folder => ({ entries: [], problem: messageOf(error) }),
    );
    if (this.loading.get(path) !== missed) return;
    this.loading.delete(path);
    const current = missed.reduce((before, update) => updated(before, path, update), folder);
    this.set({ folders: new Map(this.state.folders).set(path, current) });
    if (folder.problem === undefined) this.closeVanished(path, current);
  }

  /** Keeps folders that were deleted from staying open, and being asked for, for ever. */
  private closeVanished(parent: string, { entries }: Folder): void {
    const present = new Set(entries.filter(({ kind }) => kind === 'folder').map(({ path }) => path));
    const open = [...this.state.expanded];
    const gone = open.filter((path) => parentOf(path) === parent && !present.has(path));
    if (gone.length === 0) return;
    this.set({ expanded: new Set(open.filter((path) => !gone.some((folder) => isUnder(path, folder)))) });
  }

  private apply(update: TreeUpdate): void {
    if (update.rescan) {
      this.reload();
      return;
    }
    for (const missed of this.loading.values()) missed.push(update);
    const folders = new Map(this.state.folders);
    for (const path of new Set([...update.removed, ...update.set.map((entry) => entry.path)].map(parentOf))) {
      const folder = folders.get(path);
      if (folder) folders.set(path, updated(folder, path, update));
    }
    for (const path of folders.keys()) if (update.removed.some((gone) => isUnder(path, gone))) folders.delete(path);
    if ([...this.state.folders].some(([path, folder]) => folders.get(path) !== folder)) this.set({ folders });
    // An open folder that comes back, or one that was made along with a new file deep inside it.
    for (const { path } of update.set) {
      if (this.state.expanded.has(path) && !this.loading.has(path)) void this.load(path);
    }
  }
}

/** The same object when the update changes nothing in it, as a save does not. */
function updated(folder: Folder, path: string, { set, removed }: TreeUpdate): Folder {
  const arrived = new Map(set.filter((entry) => parentOf(entry.path) === path).map((entry) => [entry.path, entry]));
  const gone = new Set(removed);
  const kept = folder.entries.filter((entry) => {
    const next = arrived.get(entry.path);
    const isSame = next?.kind === entry.kind && next.ignored === entry.ignored && next.link === entry.link;
    if (isSame) arrived.delete(entry.path);
    return isSame || (!next && !gone.has(entry.path));
  });
  if (arrived.size === 0 && kept.length === folder.entries.length) return folder;
  return { ...folder, entries: kept.concat([...arrived.values()]).sort(compareEntries) };
}
