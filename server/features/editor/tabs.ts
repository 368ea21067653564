import type { ActiveFile } from '../../protocol/files/editor.ts';
import { pathOfTab } from '../../protocol/files/editor-tabs.ts';
import { baseName, isUnder } from '../../protocol/files/paths.ts';
import type { Pane } from '../../protocol/workbench/spaces.ts';
import type { Spaces } from '../spaces/index.ts';
import { pathAfterMove } from './disk/rows.ts';

const KIND = 'editor';
const MAX_SELECTION_LENGTH = 20_000;

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** The editor's tabs, and where the user is in them. */
export class Tabs {
  private readonly active = new Map<string, ActiveFile>();

  constructor(private readonly spaces: Spaces) {}

  show(
    projectId: string,
    path: string,
    position: { line?: number | undefined; column?: number | undefined },
  ): Promise<Pane> {
    const reveal = position.line === undefined ? undefined : position;
    return this.spaces.showPane({ projectId, kind: KIND, key: path, title: baseName(path), focus: true, reveal });
  }

  whenClosed(paneId: string, signal: AbortSignal): Promise<void> {
    // `paneClosed` stays silent while another project has a tab for the same path.
    return (async () => {
      for await (const _ of this.spaces.panes.follow(undefined, undefined, signal))
        if (!this.spaces.panes.get(paneId)) return;
    })();
  }

  noteFocus(projectId: string, path: string, text: string, [from, to]: [number, number] = [0, 0]): void {
    const selected = text.slice(from, Math.min(to, from + MAX_SELECTION_LENGTH));
    const selection = selected
      ? { startLine: lineAt(text, from), endLine: lineAt(text, to - 1), text: selected }
      : undefined;
    this.active.set(projectId, { path, selection });
  }

  /** The file that the user was last in, while it still has a tab. */
  activeFile(projectId: string): ActiveFile | undefined {
    const active = this.active.get(projectId);
    return this.of(projectId).some(({ key }) => pathOfTab(key) === active?.path) ? active : undefined;
  }

  async follow(projectId: string, from: string, to: string): Promise<void> {
    for (const { paneId, key } of this.of(projectId)) {
      const target = pathAfterMove(key, from, to);
      if (target !== undefined)
        await this.spaces.updatePane(paneId, { key: target, title: baseName(pathOfTab(target)) });
    }
  }

  closeUnder(projectId: string, path: string, except: readonly string[]): Promise<void> {
    const panes = this.of(projectId).filter(({ key }) => isUnder(key, path) && !except.includes(pathOfTab(key)));
    return this.spaces.dismissPanes(panes.map(({ paneId }) => paneId));
  }

  private of(projectId: string): Pane[] {
    return this.spaces.panes
      .values()
      .filter(({ kind, spaceId }) => kind === KIND && this.spaces.all.get(spaceId)?.projectId === projectId);
  }
}
