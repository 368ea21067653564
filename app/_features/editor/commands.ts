import { AlignLeft, History, Save } from 'lucide-react';
import type { Command, CommandContext } from '@/_shell/index.ts';
import type { ProjectFile } from './monaco/api.ts';
import { filePathOf, openFile, openHistory } from './open.ts';
import { type PaneEditor, useEditors } from './state.ts';

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts');
const activeOf = ({ activePane }: CommandContext): PaneEditor | undefined =>
  useEditors.getState().panes[activePane?.paneId ?? ''];
const inProject = ({ projectId }: CommandContext): boolean => projectId !== null;

type Details = Partial<Pick<Command, 'keys' | 'icon'>> & { when?(active: PaneEditor): unknown };

/** A command on the text file in the active pane. */
function onFile(
  name: string,
  title: string,
  run: (file: ProjectFile, active: PaneEditor) => unknown,
  { when, ...details }: Details = {},
): Command {
  return {
    id: `editor.${name}`,
    title,
    category: 'Editor',
    ...details,
    when: (context) => {
      const active = activeOf(context);
      return Boolean(active && (when?.(active) ?? true));
    },
    run: (context) => {
      const active = activeOf(context);
      return active && run(active.file.file, active);
    },
  };
}

function monacoAction(name: string, title: string, action: string): Command {
  const run = (_: ProjectFile, { editor }: PaneEditor): void => {
    editor?.focus();
    editor?.trigger('palette', action, undefined);
  };
  return onFile(name, title, run, { when: ({ editor }) => editor !== undefined });
}

function reviewAtCursor(decision: 'keep' | 'undo', title: string): Command {
  const lineOf = ({ file, editor }: PaneEditor): number | false => {
    const cursor = editor?.getPosition()?.lineNumber ?? 0;
    return (
      file.view
        .getState()
        .state?.review?.hunks.find(({ line, added }) => cursor >= line && cursor < line + Math.max(1, added))?.line ??
      false
    );
  };
  return onFile(
    `${decision}Edit`,
    title,
    async (file, active) => (await actions()).review(file, decision, lineOf(active) || undefined),
    { when: lineOf },
  );
}

export const commands: Command[] = [
  onFile('save', 'Save', async (file) => (await actions()).save(file), { keys: 'Mod+S', icon: Save }),
  onFile('format', 'Format document', async (file, { editor }) => (await actions()).format(file, editor), {
    keys: 'Alt+Shift+F',
    icon: AlignLeft,
  }),
  onFile('revert', 'Discard unsaved changes…', async (file) => (await actions()).revert(file)),
  onFile('reopenWithEncoding', 'Reopen with encoding…', async (file) =>
    (await actions()).changeEncoding(file, 'reopen'),
  ),
  onFile('saveWithEncoding', 'Save with encoding…', async (file) => (await actions()).changeEncoding(file, 'save')),
  reviewAtCursor('keep', "Keep the agent's edit at the cursor"),
  reviewAtCursor('undo', "Undo the agent's edit at the cursor"),
  monacoAction('goToLine', 'Go to line…', 'editor.action.gotoLine'),
  monacoAction('find', 'Find in file', 'actions.find'),
  monacoAction('replace', 'Replace in file', 'editor.action.startFindReplaceAction'),
  monacoAction('more', 'More editing commands…', 'editor.action.quickCommand'),
  {
    id: 'editor.open',
    title: 'Open a file',
    isHidden: true,
    when: inProject,
    run: (_, { path, ...options } = {}) => openFile(String(path), options),
  },
  {
    id: 'editor.saveAll',
    title: 'Save all',
    category: 'Editor',
    keys: 'Mod+Alt+S',
    when: inProject,
    run: async ({ projectId }) => projectId && (await actions()).saveAll(projectId),
  },
  {
    id: 'editor.showUnsaved',
    title: 'Show unsaved files…',
    category: 'Editor',
    when: inProject,
    run: async ({ projectId }) => projectId && (await actions()).pickUnsaved(projectId),
  },
  {
    id: 'editor.fileHistory',
    title: 'Show local history of this file',
    icon: History,
    when: ({ activePane }) => filePathOf(activePane) !== undefined,
    run: ({ activePane }) => openHistory(filePathOf(activePane) ?? ''),
  },
  {
    id: 'editor.projectHistory',
    title: 'Show local history of the project',
    icon: History,
    when: inProject,
    run: () => openHistory(''),
  },
];
