import { MAX_DOCUMENT_BYTES } from '@protocol/agents/knowledge-paths.ts';
import { BROWSER_PANE } from '@protocol/browser/browser.ts';
import { call, readCollection } from '@/_client/index.ts';
import { currentContext, currentPanes } from '@/_shell/index.ts';
import { choose, formatBytes, type MenuEntry, toast, tryTo } from '@/_ui/index.ts';
import { base64Of } from '../files/index.tsx';
import { openSource } from './open.ts';

export type Place = { projectId: string } | { library: true };

function askToReplace(name: string): Promise<boolean | undefined> {
  return choose({
    title: `${name} has been added before`,
    choices: [
      { value: false, label: 'Keep both' },
      { value: true, label: 'Replace', variant: 'primary' },
    ],
  });
}

export async function addFiles(place: Place, files: File[]): Promise<void> {
  const projectId = 'projectId' in place ? place.projectId : null;
  const listed = await tryTo('list the documents', call('knowledge_documents', projectId ? { projectId } : {}));
  const taken = new Set(listed?.documents.filter((each) => each.projectId === projectId).map(({ name }) => name));
  for (const file of files) {
    const replace = taken.has(file.name) && (await askToReplace(file.name));
    if (replace === undefined) continue;
    const dismiss = toast(`Reading ${file.name}…`, { durationMs: Number.POSITIVE_INFINITY });
    await tryTo(`add ${file.name}`, async () => {
      if (file.size > MAX_DOCUMENT_BYTES) throw new Error(`It is over ${formatBytes(MAX_DOCUMENT_BYTES)}. Split it.`);
      await call('knowledge_upload', { ...place, name: file.name, replace, data: await base64Of(file) });
    });
    dismiss();
  }
}

function pickFiles(place: Place): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.addEventListener('change', () => void addFiles(place, [...(input.files ?? [])]));
  input.click();
}

async function saveTabTo(place: Place, tabId: string): Promise<void> {
  const { name, path } = await call('knowledge_save_tab', { ...place, tabId });
  toast(`Saved ${name}`, { tone: 'success', action: { label: 'Open', run: () => openSource(path) } });
}

export async function saveTab(projectId: string | null, tabId: string): Promise<void> {
  const place = await choose<Place>({
    title: 'Save this page',
    description: 'Its main text is kept for you and your agents to search. The library is shared by all projects.',
    choices: [
      { value: { library: true }, label: 'To the library' },
      ...(projectId ? [{ value: { projectId }, label: 'To this project', variant: 'primary' as const }] : []),
    ],
  });
  if (place) await saveTabTo(place, tabId);
}

/** Files, and the space's browser tabs. */
export function addMenu(place: Place): MenuEntry[] {
  const tabs = readCollection('tabs', currentContext().spaceId);
  const pages = currentPanes()
    .filter(({ kind }) => kind === BROWSER_PANE)
    .map(({ key, title }) => ({
      label: `Page: ${tabs?.get(key)?.title || title}`,
      run: () => saveTabTo(place, key),
    }));
  return [{ label: 'Files…', run: () => pickFiles(place) }, ...pages];
}
