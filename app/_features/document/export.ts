import type { ToolOutput } from '@api';
import { baseName } from '@protocol/files/paths.ts';
import { failureOf } from '@protocol/result.ts';
import { call } from '@/_client/index.ts';
import { currentContext, openPane } from '@/_shell/index.ts';
import { choose, formatBytes, formatCount, prompt, toast, tryTo } from '@/_ui/index.ts';

type Format = 'pdf' | 'docx';
type Exported = ToolOutput<'document_export'>;
interface Target {
  projectId: string;
  source: string;
  path: string;
  overwrite?: boolean;
}

const NAMED_IMAGES = 3;
const RESULT_MS = 15_000;

async function withProgress(target: Target): Promise<Exported> {
  const controller = new AbortController();
  const show = (description: string | undefined): (() => void) =>
    toast(`Exporting ${baseName(target.path)}…`, {
      id: `export ${target.path}`,
      description,
      action: { label: 'Cancel', run: () => controller.abort() },
      durationMs: Infinity,
    });
  const dismiss = show(undefined);
  const options = {
    signal: controller.signal,
    onProgress: ({ message }: { message?: string | undefined }) => show(message),
  };
  return call('document_export', target, options).finally(dismiss);
}

/** Undefined when the user would neither replace the file that is there nor name another. */
async function make(target: Target, format: Format): Promise<Exported | undefined> {
  try {
    return await withProgress(target);
  } catch (error) {
    if (failureOf(error).code !== 'CONFLICT' || target.overwrite) throw error;
  }
  const answer = await choose({
    title: `${target.path} already exists`,
    choices: [
      { value: 'rename', label: 'Use another name…' },
      { value: 'replace', label: 'Replace', variant: 'primary' },
    ],
  });
  if (answer !== 'rename') return answer && make({ ...target, overwrite: true }, format);
  const path = await prompt({
    label: 'Path in the project',
    title: 'Export to',
    initialValue: target.path,
    confirmLabel: 'Export',
    validate: (typed) => (typed.toLowerCase().endsWith(`.${format}`) ? undefined : `It must end in .${format}.`),
  });
  return path === undefined ? undefined : make({ ...target, path }, format);
}

async function download(projectId: string, path: string): Promise<void> {
  const { url, name } = await call('workspace_download', { projectId, paths: [path] });
  Object.assign(document.createElement('a'), { href: new URL(url).pathname, download: name }).click();
}

function describe({ bytes, leftOut }: Exported): string {
  if (leftOut.length === 0) return formatBytes(bytes);
  const names = leftOut.slice(0, NAMED_IMAGES).join(', ') + (leftOut.length > NAMED_IMAGES ? ', …' : '');
  return `${formatCount(leftOut.length, 'image')} left out: ${names}. Only image files of the project are included.`;
}

/** Makes the document beside its source. A PDF opens; a DOCX, which only another program shows, is offered. */
export async function exportDocument(projectId: string, source: string, format: Format): Promise<void> {
  const target = { projectId, source, path: source.replace(/[^.]+$/, format) };
  const made = await tryTo(`export ${baseName(source)}`, make(target, format));
  if (!made) return;
  const { path, leftOut } = made;
  toast(`Exported ${path}`, {
    tone: leftOut.length > 0 ? 'warning' : 'success',
    description: describe(made),
    action: { label: 'Download', run: () => tryTo(`download ${path}`, download(projectId, path)) },
    durationMs: RESULT_MS,
  });
  if (format === 'pdf' && currentContext().projectId === projectId)
    await openPane({ kind: 'editor', key: path, title: baseName(path), placement: 'beside' });
}
