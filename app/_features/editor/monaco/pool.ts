import type { editor as Api } from 'monaco-editor';
import type { CodeEditor, Monaco } from './api.ts';
import { BASE_OPTIONS } from './options.ts';

/** Making an editor costs far more than giving one another model, so only tabs on screen have one, and they pass it on. */
const spares: CodeEditor[] = [];

function create(monaco: Monaco, parent: HTMLElement): CodeEditor {
  const container = parent.appendChild(document.createElement('div'));
  container.className = 'absolute inset-0';
  return monaco.editor.create(container, { ...BASE_OPTIONS, model: null, detectIndentation: false });
}

/** The first editor sets options that all models share, which resets the indentation of any model made before it. */
export function makeFirstEditor(monaco: Monaco): void {
  returnEditor(create(monaco, document.body));
}

export function takeEditor(monaco: Monaco, parent: HTMLElement): CodeEditor {
  const editor = spares.pop() ?? create(monaco, parent);
  parent.append(editor.getContainerDomNode());
  editor.layout({ width: parent.clientWidth, height: parent.clientHeight });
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
  editor.updateOptions(Object.fromEntries(changed));
}

export function returnEditor(editor: CodeEditor): void {
  editor.setModel(null);
  editor.getContainerDomNode().remove();
  spares.push(editor);
}

const WARM_UP_MS = 150;

/** Draws some code out of sight, so that the first file does not pay for Monaco's start. */
export async function warmUp(monaco: Monaco): Promise<void> {
  if (monaco.editor.getModels().length > 0) return;
  const parent = document.body.appendChild(document.createElement('div'));
  parent.className = 'invisible fixed top-0 left-0 size-80';
  const editor = takeEditor(monaco, parent);
  // It is never disposed: Monaco stops its worker whenever no model is left, and starts it again for the next.
  const model = monaco.editor.createModel('const berth = ready("", [1]);\n'.repeat(40), 'typescript');
  editor.setModel(model);
  editor.render(true);
  // By then the tokenizer has come, and what Monaco starts only after a first draw has started.
  await monaco.editor.colorize(model.getValue(), 'typescript', {});
  await new Promise((resolve) => setTimeout(resolve, WARM_UP_MS));
  returnEditor(editor);
  parent.remove();
}
