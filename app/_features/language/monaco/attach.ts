import type { Severity } from '@protocol/files/language.ts';
import { call, readCollection, watchChannel, watchCollection } from '@/_client/index.ts';
import type { EditorContext, Monaco, TextModel } from '@/_features/editor/index.tsx';
import { tryTo } from '@/_ui/index.ts';
import { provideForChanging, registerActionRunner } from './changing.ts';
import { openJumpsInTabs, provideForNavigating, showReferences } from './navigating.tsx';
import { fromSpan } from './requests.ts';
import { provideForTyping } from './typing.ts';

const MARKER_OWNER = 'berth';
/** Monaco's own workers serve these in the editor. Their server is there for the Problems pane and for agents. */
const SERVED_BY_MONACO = 'web';

const provided = new Set<string>();
let known: { setting: unknown; serverByEnding: Promise<Map<string, string>> } | undefined;

function serverByEnding(projectId: string): Promise<Map<string, string>> {
  const setting = readCollection('settings')?.get('language.servers');
  if (known && known.setting === setting) return known.serverByEnding;
  const listing = call('language_list', { projectId }).then(
    ({ servers }) =>
      new Map(
        servers.toReversed().flatMap(({ serverId, endings }) => endings.map((ending) => [ending, serverId] as const)),
      ),
  );
  listing.catch(() => {
    known = undefined;
  });
  known = { setting, serverByEnding: listing };
  return listing;
}

function provide(monaco: Monaco, ending: string): void {
  if (provided.has(ending)) return;
  if (provided.size === 0) {
    openJumpsInTabs(monaco);
    registerActionRunner(monaco);
  }
  provided.add(ending);
  for (const register of [provideForTyping, provideForNavigating, provideForChanging]) {
    register(monaco, { scheme: 'berth', pattern: `**/*${ending}` });
  }
}

function followProblems({ monaco, projectId, path }: EditorContext, model: TextModel, onlySource?: string): () => void {
  const { MarkerSeverity } = monaco;
  const severities: Record<Severity, number> = {
    error: MarkerSeverity.Error,
    warning: MarkerSeverity.Warning,
    info: MarkerSeverity.Info,
    hint: MarkerSeverity.Hint,
  };
  let drawn: unknown = null;
  const draw = (): void => {
    const problems = readCollection('problems', projectId)?.get(`${projectId}/${path}`)?.problems;
    if (problems === drawn || model.isDisposed()) return;
    drawn = problems;
    const shown = (problems ?? []).filter(({ source }) => !onlySource || source === onlySource);
    const markers = shown.map(({ severity, message, source, code, tags, ...span }) => ({
      ...fromSpan(span),
      severity: severities[severity],
      message,
      source,
      code,
      tags,
    }));
    monaco.editor.setModelMarkers(model, MARKER_OWNER, markers);
  };
  draw();
  return watchCollection('problems', projectId, draw);
}

/** Connects an editor to its file's language server, if there is one, until `signal` aborts. */
export async function attach(context: EditorContext, signal: AbortSignal): Promise<void> {
  const { monaco, editor, projectId, path } = context;
  const ending = /\.[^./]+$/.exec(path)?.[0] ?? '';
  const serverId = (await serverByEnding(projectId)).get(ending.toLowerCase());
  const model = editor.getModel();
  if (!serverId || !model || signal.aborted) return;
  signal.addEventListener(
    'abort',
    watchChannel('editedFiles', `${projectId}/${path}`, () => {}),
  );
  // Of a JSON file's problems, Monaco knows all but those of a tsconfig's options.
  signal.addEventListener('abort', followProblems(context, model, serverId === SERVED_BY_MONACO ? 'ts' : undefined));
  if (serverId === SERVED_BY_MONACO) return;
  provide(monaco, ending);
  const action = editor.addAction({
    id: 'berth.findReferences',
    label: 'Find References',
    keybindings: [monaco.KeyMod.Shift | monaco.KeyCode.F12],
    contextMenuGroupId: 'navigation',
    contextMenuOrder: 1.45,
    run: async () => void (await tryTo('find the references', showReferences(context))),
  });
  signal.addEventListener('abort', () => action.dispose());
}
