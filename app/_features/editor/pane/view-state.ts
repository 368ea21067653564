import type { editor } from 'monaco-editor';

type ViewState = editor.ICodeEditorViewState;

const STORAGE_KEY = 'berth.editorViews';
const MAX_REMEMBERED = 200;

function readAll(): Map<string, ViewState> {
  return new Map(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '[]'));
}

/** The cursor, scroll position and folds that a tab last had in this browser. */
export function recallView(key: string): ViewState | null {
  return readAll().get(key) ?? null;
}

export function rememberView(key: string, state: ViewState | null): void {
  if (!state) return;
  const others = [...readAll()].filter(([each]) => each !== key);
  localStorage.setItem(STORAGE_KEY, JSON.stringify([...others, [key, state]].slice(-MAX_REMEMBERED)));
}
