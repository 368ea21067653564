import type { Pane } from '@protocol/workbench/spaces.ts';
import { Pencil, Search, SquareTerminal } from 'lucide-react';
import { lazy } from 'react';
import { call, readCollection, useItem } from '@/_client/index.ts';
import {
  activatePane,
  type CommandContext,
  currentPanes,
  type Feature,
  openPane,
  type TabState,
} from '@/_shell/index.ts';
import { confirm, prompt } from '@/_ui/index.ts';

export const OutputView = lazy(() => import('./output-view.tsx'));

const KIND = 'terminal';
const loadPane = (): Promise<typeof import('./terminal-pane.tsx')> => import('./terminal-pane.tsx');

/** The terminal that was active last, and the pane to go back to from it. */
let lastTerminal: string | undefined;
let lastOther: string | undefined;

function show(terminalId: string): Promise<unknown> {
  return openPane({ kind: KIND, key: terminalId, title: 'Terminal', placement: 'bottom' });
}

async function create({ projectId }: CommandContext, args?: Record<string, unknown>): Promise<void> {
  void loadPane();
  const folder = args?.folder as string | undefined;
  await show((await call('terminal_create', { projectId: projectId ?? undefined, folder, show: false })).terminalId);
}

/** Goes to a terminal, opening one if there is none, or from a terminal back to where the user was. */
async function toggle(context: CommandContext): Promise<void> {
  const { activePane } = context;
  const isTyping = activePane?.kind === KIND && document.activeElement?.closest('.xterm');
  if (activePane?.kind === KIND) lastTerminal = activePane.paneId;
  else lastOther = activePane?.paneId;
  const candidates = currentPanes().filter(({ kind }) => (kind === KIND) !== Boolean(isTyping));
  const target = candidates.find(({ paneId }) => paneId === lastTerminal || paneId === lastOther) ?? candidates.at(-1);
  if (target) activatePane(target.paneId);
  else if (!isTyping) await create(context);
}

async function rename({ key: terminalId }: Pane): Promise<void> {
  const initialValue = readCollection('terminals')?.get(terminalId)?.title;
  const name = await prompt({
    title: 'Rename terminal',
    label: 'Name',
    initialValue,
    allowEmpty: true,
    confirmLabel: 'Rename',
  });
  if (name !== undefined) await call('terminal_rename', { terminalId, name });
}

function useTab({ key }: Pane): TabState {
  const info = useItem('terminals', key);
  if (!info) return {};
  const title = info.openedBy ? `${info.title} · ${info.openedBy}` : info.title;
  return { title, tooltip: info.folder, tone: info.exitCode ? 'danger' : undefined };
}

function confirmClose({ key }: Pane): boolean | Promise<boolean> {
  const info = readCollection('terminals')?.get(key);
  if (!info?.isBusy) return true;
  const description = 'Closing the terminal ends everything that runs in it.';
  return confirm({
    title: `${info.title} is still running`,
    description,
    confirmLabel: 'End and close',
    isDanger: true,
  });
}

const isInTerminal = ({ activePane }: CommandContext): boolean => activePane?.kind === KIND;

export const feature: Feature = {
  panes: [
    {
      kind: KIND,
      icon: SquareTerminal,
      component: lazy(loadPane),
      useTab,
      confirmClose,
      tabMenu: (pane) => [{ label: 'Rename…', icon: Pencil, run: () => rename(pane) }],
      reopen: ({ key }) => call('terminal_reopen', { terminalId: key }).then(() => show(key)),
    },
  ],
  commands: [
    { id: 'terminal.toggle', title: 'Go to terminal', icon: SquareTerminal, keys: 'Ctrl+`', run: toggle },
    {
      id: 'terminal.new',
      title: 'New terminal',
      icon: SquareTerminal,
      keys: 'Ctrl+Shift+`',
      opensTab: true,
      run: create,
    },
    {
      id: 'terminal.find',
      title: 'Find',
      category: 'Terminal',
      icon: Search,
      when: isInTerminal,
      run: ({ activePane }) => activePane && activatePane(activePane.paneId, { reveal: { find: true } }),
    },
    {
      id: 'terminal.rename',
      title: 'Rename…',
      category: 'Terminal',
      icon: Pencil,
      when: isInTerminal,
      run: ({ activePane }) => activePane && rename(activePane),
    },
  ],
  settingsPages: [{ id: 'terminal', title: 'Terminal', icon: SquareTerminal, order: 30 }],
};
