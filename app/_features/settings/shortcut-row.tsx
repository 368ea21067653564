import { Plus, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useSetting } from '@/_client/index.ts';
import { type Command, contributions, fullTitle, keysOf, SHORTCUTS_SETTING, type Shortcuts } from '@/_shell/index.ts';
import { formatKeys, IconButton, Kbd, tryTo } from '@/_ui/index.ts';
import { matches } from './search.ts';
import { ShortcutDialog } from './shortcut-dialog.tsx';

/** The commands that can have a shortcut and match the query. */
export function findCommands(query: string): Command[] {
  return contributions('commands').filter(
    (command) =>
      (!command.isHidden || command.keys) &&
      matches(query, command.id, fullTitle(command), ...keysOf(command).map(formatKeys)),
  );
}

export function ShortcutRow({ command, isBrief }: { command: Command; isBrief?: boolean }): ReactNode {
  const shortcuts = useSetting<Shortcuts>(SHORTCUTS_SETTING) ?? {};
  const [isRecording, setRecording] = useState(false);
  const { [command.id]: own, ...others } = shortcuts;
  const bound = keysOf(command, shortcuts);
  const title = fullTitle(command);
  const save = (keys: string[] | undefined): void => {
    setRecording(false);
    const value = keys ? { ...others, [command.id]: keys } : others;
    void tryTo('change the shortcut', call('settings_set', { key: SHORTCUTS_SETTING, value }));
  };
  return (
    <div className="group flex min-h-9 items-center gap-2 pr-2 pl-4">
      <span className="truncate">{isBrief ? command.title : title}</span>
      <code className="on-hover min-w-0 flex-1 truncate text-faint text-xs">{command.id}</code>
      {own && <IconButton icon={RotateCcw} label={`Reset the shortcut for ${title}`} onClick={() => save(undefined)} />}
      <button
        type="button"
        aria-label={`Change the shortcut for ${title}`}
        aria-description={bound.map(formatKeys).join(', ')}
        onClick={() => setRecording(true)}
        className="flex h-7 shrink-0 items-center gap-3 rounded-md px-2 hover:bg-hover"
      >
        {bound.map((keys) => (
          <Kbd key={keys} keys={keys} />
        ))}
        {bound.length === 0 && <Plus className="on-hover size-3.5 text-muted" />}
      </button>
      {isRecording && <ShortcutDialog command={command} onSave={save} onClose={() => setRecording(false)} />}
    </div>
  );
}
