import { baseName } from '@protocol/paths.ts';
import type { Pane } from '@protocol/spaces.ts';
import { type OpenPaneOptions, openPane } from '@/_shell/index.ts';

type Options = Pick<OpenPaneOptions, 'isPreview' | 'focus' | 'placement'> & {
  line?: number;
  column?: number;
  length?: number;
};

export function openFile(path: string, { line, column, length, ...options }: Options = {}): Promise<unknown> {
  return openPane({ kind: 'editor', key: path, title: baseName(path), reveal: { line, column, length }, ...options });
}

export function filePathOf(pane: Pane): string | undefined {
  return pane.kind === 'editor' ? pane.key : undefined;
}
