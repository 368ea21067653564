import * as z from 'zod';
import type { Core } from '../../core/index.ts';

/** The workbench reads these; the server only keeps them. */
export function defineEditorSettings({ settings }: Core): void {
  const toggle = (name: string, title: string, description: string, isOn: boolean): void =>
    void settings.define(`editor.${name}`, { title, description, schema: z.boolean(), default: isOn });
  settings.define('editor.autoSave', {
    title: 'Auto-save',
    description: 'Save a second after you stop typing, or when you leave the editor. Unsaved text is kept either way.',
    schema: z.enum(['off', 'afterDelay', 'onFocusChange']),
    default: 'off',
  });
  toggle(
    'formatOnSave',
    'Format on save',
    "Run the project's own Prettier, and so its configuration and plugins, when you save.",
    false,
  );
  settings.define('editor.fontSize', {
    title: 'Font size',
    description: 'In pixels.',
    schema: z.int().min(8).max(40),
    default: 13,
  });
  settings.define('editor.tabSize', {
    title: 'Tab size',
    description: 'For a file in which neither .editorconfig nor its own lines show one.',
    schema: z.int().min(1).max(16),
    default: 2,
  });
  toggle('wordWrap', 'Wrap long lines', 'Break lines at the edge of the pane.', false);
  toggle('minimap', 'Minimap', 'Show an outline of the whole file beside the scroll bar.', false);
}
