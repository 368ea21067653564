import type { ReactNode } from 'react';
import { Kbd, Logo } from '@/_ui/index.ts';
import type { Command } from '../contributions.ts';
import { applies, findCommand, runCommand, useShortcut } from '../state/commands.ts';
import { contributions } from '../state/registry.ts';
import { Slots } from './slots.tsx';

function CommandRow({ command: { id, title, icon: Glyph } }: { command: Command }): ReactNode {
  const keys = useShortcut(id);
  return (
    <button
      type="button"
      onClick={() => runCommand(id)}
      className="flex h-8 w-full items-center gap-2.5 rounded-md px-2.5 text-muted hover:bg-hover hover:text-fg"
    >
      {Glyph && <Glyph className="text-faint" />}
      <span className="flex-1 truncate text-left">{title.replace('…', '')}</span>
      {keys && <Kbd keys={keys} className="pointer-coarse:hidden" />}
    </button>
  );
}

/** What a project's space shows while it has no tabs. */
export function EmptySpace(): ReactNode {
  const openers = contributions('commands').filter((command) => command.opensTab);
  const commands = [findCommand('palette.open'), findCommand('run.start'), ...openers, findCommand('palette.commands')];
  return (
    <div className="flex h-full flex-col items-center justify-center-safe overflow-auto p-6">
      <Logo className="mb-6 size-12 shrink-0 opacity-25 grayscale" />
      <div className="w-full max-w-76">
        {commands.map((command) => command && applies(command) && <CommandRow key={command.id} command={command} />)}
      </div>
    </div>
  );
}

/** The first-run page, and that of any empty space with no project. */
export function Welcome(): ReactNode {
  return (
    <div className="flex h-full flex-col items-center justify-center-safe overflow-auto p-8">
      <div className="flex w-full max-w-160 flex-col gap-8">
        <div className="flex items-center gap-4">
          <Logo className="size-12 shrink-0" />
          <div>
            <h2 className="font-semibold text-xl">Welcome to Berth</h2>
            <p className="text-muted">Your code, terminals and browser in one workbench, shared with your agents.</p>
          </div>
        </div>
        <div className="grid grid-cols-[repeat(auto-fit,minmax(min(240px,100%),1fr))] gap-3">
          {contributions('welcomeActions').map(({ title, description, icon: Glyph, command, args }) => (
            <button
              key={title}
              type="button"
              onClick={() => runCommand(command, args)}
              className="flex flex-col items-start rounded-lg border p-4 text-left transition-colors hover:border-line-strong hover:bg-hover"
            >
              <Glyph className="mb-3 size-5 text-accent-text" />
              <span className="font-medium">{title}</span>
              <span className="mt-0.5 text-muted text-sm">{description}</span>
            </button>
          ))}
        </div>
        <Slots point="welcomeSections" />
      </div>
    </div>
  );
}
