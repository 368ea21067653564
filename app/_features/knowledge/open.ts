import { isConverted, isDocumentPath } from '@protocol/agents/knowledge-paths.ts';
import { baseName } from '@protocol/files/paths.ts';
import { openPane } from '@/_shell/index.ts';
import { openFile } from '../editor/index.tsx';

export const DOCUMENT_PANE = 'reference';

/** Shows lines of a project's file in the editor, or of a document in the reader. */
export function openSource(path: string, line?: number, endLine?: number): Promise<unknown> {
  if (!isDocumentPath(path) && !isConverted(path)) return openFile(path, { line, isPreview: true });
  return openPane({
    kind: DOCUMENT_PANE,
    key: path,
    title: baseName(path),
    isPreview: true,
    reveal: { line, endLine },
  });
}
