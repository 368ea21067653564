import { create } from 'zustand';
import type { CodeEditor } from './monaco/api.ts';
import type { OpenFile } from './sync/open-file.ts';

export interface PaneEditor {
  file: OpenFile;
  /** Undefined while only a preview shows. */
  editor: CodeEditor | undefined;
}

interface EditorsState {
  /** By pane, for those on screen. */
  panes: Record<string, PaneEditor | undefined>;
  /** Files with unsaved typing, which the server may not know of yet, as `<projectId>/<path>`. */
  unsaved: Record<string, boolean | undefined>;
  /** A preview tab that already shows its next file, while the server is still storing that. */
  ahead?: { paneId: string; key: string } | undefined;
}

export const useEditors = create<EditorsState>(() => ({ panes: {}, unsaved: {} }));
