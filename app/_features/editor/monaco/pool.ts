import type { CodeEditor, Monaco } from './api.ts';
import { BASE_OPTIONS } from './options.ts';

/** Making an editor costs far more than giving one another model, so only tabs on screen have one, and they pass it on. */
const spares: CodeEditor[] = [];

function create(monaco: Monaco, parent: HTMLElement): CodeEditor {
  const container = parent.appendChild(document.createElement('div'));
  container.className = 'absolute inset-0';
  return monaco.editor.create(container, { ...BASE_OPTIONS, model: null });
}

export function takeEditor(monaco: Monaco, parent: HTMLElement): CodeEditor {
  const editor = spares.pop() ?? create(monaco, parent);
  parent.append(editor.getContainerDomNode());
  editor.layout({ width: parent.clientWidth, height: parent.clientHeight });
  return editor;
}

export function returnEditor(editor: CodeEditor): void {
  editor.setModel(null);
  editor.getContainerDomNode().remove();
  spares.push(editor);
}

/** Draws one line out of sight, so that the first file does not pay for Monaco's start. */
export function warmUp(monaco: Monaco): void {
  if (monaco.editor.getEditors().length > 0) return;
  const parent = document.body.appendChild(document.createElement('div'));
  parent.className = 'invisible fixed top-0 left-0 size-80';
  const editor = takeEditor(monaco, parent);
  const model = monaco.editor.createModel('const berth = "ready";\n', 'typescript');
  editor.setModel(model);
  editor.render(true);
  returnEditor(editor);
  model.dispose();
  parent.remove();
}
