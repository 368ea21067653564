import { Braces, CircleAlert, FileLock, ListChecks } from 'lucide-react';
import { lazy, useEffect } from 'react';
import { call } from '@/_client/index.ts';
import { filePathOf, onEditor } from '@/_features/editor/index.tsx';
import {
  type Command,
  type CommandContext,
  type Feature,
  openPane,
  type PaletteSource,
  showPalette,
} from '@/_shell/index.ts';
import { tryTo } from '@/_ui/index.ts';
import { LanguageStatus } from './status.tsx';

const hasProject = ({ projectId }: CommandContext): boolean => projectId !== null;
const hasFile = ({ activePane }: CommandContext): boolean => filePathOf(activePane) !== undefined;

function showProblems(reveal?: Record<string, unknown>): Promise<unknown> {
  return openPane({ kind: 'problems', key: 'problems', title: 'Problems', placement: 'bottom', reveal });
}

function AttachToEditors(): null {
  useEffect(
    () =>
      onEditor((context) => {
        const controller = new AbortController();
        void tryTo('load the language support', async () =>
          (await import('./monaco/attach.ts')).attach(context, controller.signal),
        );
        return () => controller.abort();
      }),
    [],
  );
  return null;
}

function symbolSource(prefix: string, title: string, isOfFile: boolean): PaletteSource {
  return {
    id: `symbols${prefix}`,
    title,
    prefix,
    when: isOfFile ? hasFile : hasProject,
    search: async (query, { projectId, activePane }, signal) =>
      (await import('./symbols.tsx')).findSymbols(
        projectId ?? '',
        isOfFile ? filePathOf(activePane) : undefined,
        query,
        signal,
      ),
  };
}

const commands: Command[] = [
  {
    id: 'language.problems',
    title: 'Show problems',
    icon: CircleAlert,
    keys: 'Mod+Shift+M',
    opensTab: true,
    run: () => showProblems(),
  },
  {
    id: 'language.check',
    title: 'Check the project for problems',
    icon: ListChecks,
    run: () => showProblems({ check: true }),
  },
  {
    id: 'language.fileSymbols',
    title: 'Go to a symbol in this file…',
    keys: 'Mod+Shift+O',
    when: hasFile,
    run: () => showPalette('@'),
  },
  {
    id: 'language.projectSymbols',
    title: 'Go to a symbol in the project…',
    keys: 'Mod+Alt+O',
    run: () => showPalette('#'),
  },
  {
    id: 'language.restart',
    title: 'Restart the language servers',
    run: ({ projectId }) => call('language_restart', { projectId: projectId ?? '' }),
  },
];

export const feature: Feature = {
  panes: [
    { kind: 'problems', icon: CircleAlert, component: lazy(() => import('./problems-pane.tsx')) },
    { kind: 'definition', icon: FileLock, component: lazy(() => import('./definition-pane.tsx')) },
  ],
  commands: commands.map((command) => ({ category: 'Code', when: hasProject, ...command })),
  paletteSources: [symbolSource('@', 'Outline', true), symbolSource('#', 'Symbols', false)],
  statusItems: [
    {
      id: 'language.problems',
      order: 40,
      component: ({ projectId }) => projectId && <LanguageStatus projectId={projectId} />,
    },
  ],
  settingsPages: [
    {
      id: 'language',
      title: 'Languages',
      icon: Braces,
      order: 25,
      keywords: 'lsp typescript pyright gopls rust-analyzer',
      component: lazy(() => import('./settings-page.tsx')),
    },
  ],
  overlays: [AttachToEditors],
};
