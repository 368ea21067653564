import { pathOfTab } from '@protocol/files/editor-tabs.ts';
import { FileOutput } from 'lucide-react';
import { type Command, type CommandContext, type Feature, runCommand } from '@/_shell/index.ts';
import type { MenuEntry } from '@/_ui/index.ts';

const FORMATS = ['pdf', 'docx'] as const;

const isMarkdown = (path: string): boolean => /\.(md|markdown)$/i.test(path);
const titleOf = (format: string): string => `Export as ${format.toUpperCase()}`;
const shownPath = ({ activePane }: CommandContext): string =>
  activePane?.kind === 'editor' ? pathOfTab(activePane.key) : '';

const commandFor = (format: (typeof FORMATS)[number]): Command => ({
  id: `document.${format}`,
  category: 'Markdown',
  title: titleOf(format),
  icon: FileOutput,
  when: (context) => isMarkdown(shownPath(context)),
  run: async (context, args) => {
    const { exportDocument } = await import('./export.ts');
    if (context.projectId) await exportDocument(context.projectId, String(args?.path ?? shownPath(context)), format);
  },
});

/** For the menu of a file. One that is not Markdown gets none. */
export function exportEntries(path: string): MenuEntry[] {
  return (isMarkdown(path) ? FORMATS : []).map((format) => ({
    label: titleOf(format),
    icon: FileOutput,
    run: () => runCommand(`document.${format}`, { path }),
  }));
}

export const feature: Feature = { commands: FORMATS.map(commandFor) };
