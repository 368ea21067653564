export const MAX_DOCUMENT_BYTES = 50 * 1024 * 1024;

/** Added documents are named by paths that no file of a project is likely to have. */
export function documentPath(name: string, isInLibrary: boolean): string {
  return `${isInLibrary ? '@library' : '@reference'}/${name}`;
}

export function isDocumentPath(path: string): boolean {
  return /^@(library|reference)\/[^/]+$/.test(path);
}

/** Whether a file's text must be extracted, so that its lines are not those that an editor shows. */
export function isConverted(path: string): boolean {
  return /\.(pdf|docx)$/i.test(path);
}

/** The target of a Markdown link to a line. */
export function linkTo(path: string, line: number): string {
  const escaped = encodeURI(path).replace(/[()#:?]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return `${escaped}#L${line}`;
}

export function targetOf(link: string): { path: string; line: number } | undefined {
  const [, path, line] = /^([^#:]+)#L(\d+)$/.exec(link) ?? [];
  return path ? { path: decodeURIComponent(path), line: Number(line) } : undefined;
}

/** Where a passage is, as a person says it. */
export function placeOf(hit: { startLine: number; endLine: number; page?: number | undefined }): string {
  if (hit.page) return `page ${hit.page}`;
  return hit.startLine === hit.endLine ? `line ${hit.startLine}` : `lines ${hit.startLine}-${hit.endLine}`;
}
