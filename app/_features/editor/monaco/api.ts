import type * as Api from 'monaco-editor';

interface Syntax {
  conf: Api.languages.LanguageConfiguration;
  language: Api.languages.IMonarchLanguage;
}

export type Monaco = Omit<typeof Api, 'typescript' | 'lsp'> & { javascriptSyntax: Syntax; typescriptSyntax: Syntax };
export type CodeEditor = Api.editor.IStandaloneCodeEditor;
export type TextModel = Api.editor.ITextModel;

export interface ProjectFile {
  projectId: string;
  path: string;
}

/** An editor that has begun to show a project's file. It may show another later, after the hook's clean-up has run. */
export interface EditorContext extends ProjectFile {
  monaco: Monaco;
  editor: CodeEditor;
}

// biome-ignore lint/suspicious/noConfusingVoidType: as with an effect, the clean-up is optional
type EditorHook = (context: EditorContext) => (() => void) | void;

const SCHEME = 'berth';
const editorHooks = new Set<EditorHook>();
const shown = new Map<EditorContext, Map<EditorHook, ReturnType<EditorHook>>>();
let loading: Promise<Monaco> | undefined;
let loaded: Monaco | undefined;

export function uriOf(monaco: Monaco, projectId: string, path: string): Api.Uri {
  return monaco.Uri.from({ scheme: SCHEME, authority: projectId, path: `/${path}` });
}

/** Undefined for a model that is no project's file, such as one side of a diff. */
export function fileOf(uri: Api.Uri): ProjectFile | undefined {
  return uri.scheme === SCHEME ? { projectId: uri.authority, path: uri.path.slice(1) } : undefined;
}

/** A bundle in /assets, which Next leaves alone. */
export function importAsset<Module>(name: string): Promise<Module> {
  return import(/* webpackIgnore: true */ /* turbopackIgnore: true */ `${location.origin}/assets/${name}.js`);
}

export function loadMonaco(): Promise<Monaco> {
  if (loading) return loading;
  const library = importAsset<Monaco>('monaco');
  loading = import('./set-up.ts').then(({ setUp }) => setUp(library));
  loading.then(
    (monaco) => {
      loaded = monaco;
    },
    () => {
      loading = undefined;
    },
  );
  return loading;
}

export function monacoIfLoaded(): Monaco | undefined {
  return loaded;
}

/** Runs `hook` for each editor on screen, now and later. */
export function onEditor(hook: EditorHook): () => void {
  editorHooks.add(hook);
  for (const [context, cleanUps] of shown) cleanUps.set(hook, hook(context));
  return () => {
    editorHooks.delete(hook);
    for (const cleanUps of shown.values()) {
      cleanUps.get(hook)?.();
      cleanUps.delete(hook);
    }
  };
}

export function announceEditor(context: EditorContext): () => void {
  const cleanUps = new Map([...editorHooks].map((hook) => [hook, hook(context)]));
  shown.set(context, cleanUps);
  return () => {
    shown.delete(context);
    for (const cleanUp of cleanUps.values()) cleanUp?.();
  };
}
