import { UPLOAD_PIECE_BYTES } from '@protocol/files/files.ts';
import { childOf } from '@protocol/files/paths.ts';
import { ToolError } from '@protocol/result.ts';
import { call } from '@/_client/index.ts';
import { choose, formatBytes, formatCount, toast } from '@/_ui/index.ts';
import { base64Of } from '../base64.ts';
import type { TreeModel } from './model.ts';
import { describePaths } from './operations.ts';

type Dropped = FileSystemEntry | File;
/** Without `file`, an empty folder. */
interface Upload {
  path: string;
  file?: File;
}

const PROGRESS_MS = 250;

async function* unfold(item: Dropped, folder: string): AsyncGenerator<Upload> {
  const path = childOf(folder, item.name);
  if (item instanceof File) yield { path, file: item };
  else if (item.isFile) yield { path, file: await new Promise((item as FileSystemFileEntry).file.bind(item)) };
  else {
    const reader = (item as FileSystemDirectoryEntry).createReader();
    // A reader gives a hundred entries at a time, and then none.
    const next = (): Promise<FileSystemEntry[]> => new Promise(reader.readEntries.bind(reader));
    let batch = await next();
    if (batch.length === 0) yield { path };
    for (; batch.length > 0; batch = await next()) for (const entry of batch) yield* unfold(entry, path);
  }
}

const isConflict = (error: unknown): boolean => error instanceof ToolError && error.code === 'CONFLICT';

function askAboutExisting(path: string, isOneOfMany: boolean): Promise<'keepBoth' | 'replace' | undefined> {
  return choose({
    title: `${path} already exists`,
    description: `A replaced file goes to the trash.${isOneOfMany ? ' Your answer holds for the rest of this upload.' : ''}`,
    choices: [
      { value: 'keepBoth', label: 'Keep both' },
      { value: 'replace', label: 'Replace', variant: 'primary' },
    ],
  });
}

/** Uploads files and folders, with progress and a way to cancel. */
export async function upload(model: TreeModel, items: Dropped[], folder: string): Promise<void> {
  const { projectId } = model;
  const uploads: Upload[] = [];
  for (const item of items) for await (const each of unfold(item, folder)) uploads.push(each);
  const total = uploads.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
  const controller = new AbortController();
  const { signal } = controller;
  const id = `upload ${Math.random()}`;
  let sent = 0;
  let dismiss = (): void => {};
  const progress = setInterval(() => {
    dismiss = toast(`Uploading ${formatCount(uploads.length, 'file')}…`, {
      id,
      description: `${formatBytes(sent)} of ${formatBytes(total)}`,
      action: { label: 'Cancel', run: () => controller.abort() },
      durationMs: Infinity,
    });
  }, PROGRESS_MS);

  const send = async (path: string, file: File, ifExists: 'fail' | 'keepBoth' | 'replace'): Promise<void> => {
    let uploadId: string | undefined;
    for (let start = 0; start === 0 || start < file.size; start += UPLOAD_PIECE_BYTES) {
      const piece = file.slice(start, start + UPLOAD_PIECE_BYTES);
      const more = start + piece.size < file.size;
      const args = { projectId, path, base64: await base64Of(piece), more, uploadId, ifExists };
      ({ uploadId } = await call('workspace_upload', args, { signal }));
      sent += piece.size;
    }
  };
  try {
    let ifExists: 'keepBoth' | 'replace' | undefined;
    for (const { path, file } of uploads) {
      try {
        await (file
          ? send(path, file, ifExists ?? 'fail')
          : call('workspace_create', { projectId, path, kind: 'folder' }));
      } catch (error) {
        if (!isConflict(error) || (file && ifExists)) throw error;
        if (!file) continue;
        ifExists = await askAboutExisting(path, uploads.length > 1);
        if (!ifExists) return;
        await send(path, file, ifExists);
      }
    }
  } finally {
    clearInterval(progress);
    dismiss();
  }
  const arrived = items.map((item) => childOf(folder, item.name));
  model.reveal(...arrived);
  if (arrived.length > 0) toast(`Uploaded ${describePaths(arrived)}`, { tone: 'success' });
}

export async function chooseAndUpload(model: TreeModel, folder: string): Promise<void> {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  await new Promise((resolve) => {
    input.onchange = input.oncancel = resolve;
    input.click();
  });
  await upload(model, [...(input.files ?? [])], folder);
}

export async function download({ projectId }: TreeModel, paths: string[]): Promise<void> {
  const { url, name } = await call('workspace_download', { projectId, paths });
  // Through a tunnel, this page's origin is not the server's own.
  Object.assign(document.createElement('a'), { href: new URL(url).pathname, download: name }).click();
}
