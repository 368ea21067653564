import type { editor as Api } from 'monaco-editor';
import type { CodeEditor, Monaco } from './api.ts';
import { BASE_OPTIONS } from './options.ts';

/** Making an editor costs far more than giving one another model, so only tabs on screen have one, and they pass it on. */
const spares: CodeEditor[] = [];
/** Those that have left the screen but still have their model, each with what is left to do about it. */
const leaving = new Map<CodeEditor, () => void>();
const observers = new WeakMap<CodeEditor, ResizeObserver>();

function create(monaco: Monaco): CodeEditor {
  const container = document.body.appendChild(document.createElement('div'));
  container.className = 'absolute inset-0';
  // Left to size itself, a spare would shrink to nothing, and be laid out anew for each tab.
  const options = { ...BASE_OPTIONS, automaticLayout: false, model: null, detectIndentation: false };
  const editor = monaco.editor.create(container, options);
  container.remove();
  return editor;
}

/** The first editor sets options that all models share, which resets the indentation of any model made before it. */
export function makeFirstEditor(monaco: Monaco): void {
  spares.push(create(monaco));
}

export function takeEditor(monaco: Monaco, parent: HTMLElement): CodeEditor {
  if (spares.length === 0) leaving.values().next().value?.();
  const editor = spares.pop() ?? create(monaco);
  const resize = (): void => editor.layout({ width: parent.clientWidth, height: parent.clientHeight });
  resize();
  parent.append(editor.getContainerDomNode());
  const observer = new ResizeObserver(resize);
  observer.observe(parent);
  observers.set(editor, observer);
  return editor;
}

const lastOptions = new WeakMap<CodeEditor, Record<string, unknown>>();

/** Passes on only what differs, since Monaco has every model look at its options again for most of them. */
export function setOptions(editor: CodeEditor, options: Api.IEditorOptions): void {
  const last = lastOptions.get(editor) ?? {};
  lastOptions.set(editor, { ...options });
  const changed = Object.entries(options).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(last[name]),
  );
  if (changed.length > 0) editor.updateOptions(Object.fromEntries(changed));
}

/** Long enough for the text of a new tab to arrive and be painted, which is later than the tab itself. */
const CLEAR_DELAY_MS = 120;

/** Takes an editor off the screen at once. Clearing it, with `cleanUp`, waits for what takes its place. */
export function returnEditor(editor: CodeEditor, cleanUp?: () => void): void {
  observers.get(editor)?.disconnect();
  editor.getContainerDomNode().remove();
  const clear = (): void => {
    if (!leaving.delete(editor)) return;
    clearTimeout(timer);
    cleanUp?.();
    editor.setModel(null);
    spares.push(editor);
  };
  leaving.set(editor, clear);
  const timer = setTimeout(clear, CLEAR_DELAY_MS);
}

const WARM_UP_MS = 150;

/** Draws some code out of sight, so that the first file does not pay for Monaco's start, nor the second for an editor. */
export async function warmUp(monaco: Monaco): Promise<void> {
  if (monaco.editor.getModels().length > 0) return;
  const parent = document.body.appendChild(document.createElement('div'));
  parent.className = 'invisible fixed inset-0';
  // It is never disposed: Monaco stops its worker whenever no model is left, and starts it again for the next.
  const model = monaco.editor.createModel('const berth = ready("", [1]);\n'.repeat(100), 'typescript');
  model.detectIndentation(true, 2);
  const editors: CodeEditor[] = [];
  // A file that is opened meanwhile has the processor to itself.
  while (editors.length < 2 && monaco.editor.getModels().length === 1) {
    const editor = takeEditor(monaco, parent);
    editors.push(editor);
    editor.setModel(model);
    editor.render(true);
    // By then the tokenizer has come, and what Monaco starts only after a first draw has started.
    await monaco.editor.colorize(model.getValue(), 'typescript', {});
    await new Promise((resolve) => setTimeout(resolve, WARM_UP_MS));
  }
  for (const editor of editors) returnEditor(editor);
  parent.remove();
}
