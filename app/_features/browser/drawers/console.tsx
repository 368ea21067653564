import type { ConsoleEntry, StackFrame, Tab } from '@protocol/browser/browser.ts';
import clsx from 'clsx';
import { ChevronRight, CircleX, TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { EmptyState, Loading, toast, tryTo } from '@/_ui/index.ts';
import { openSource } from '../pane/actions.ts';
import type { LogProps } from './drawer.tsx';
import { FollowingList } from './following-list.tsx';

const STYLES: Record<ConsoleEntry['level'], string> = {
  debug: 'text-faint',
  log: '',
  warning: 'bg-warning/8 text-warning',
  error: 'bg-danger/8 text-danger',
};

/** Frames that an error shows before it is unfolded. */
const FOLDED_FRAMES = 3;

function FrameLink({
  tab: { tabId, projectId },
  frame: { url, line, column },
}: {
  tab: Tab;
  frame: StackFrame;
}): ReactNode {
  const open = async (): Promise<void> => {
    const { source } = await call('tab_find_source', { tabId, url, line, column });
    if (source && projectId) await openSource(projectId, source);
    else toast('That script is not from a file in this project', { description: url });
  };
  const name =
    url
      .replace(/[?#].*$/, '')
      .split('/')
      .at(-1) || '(index)';
  return (
    <button
      type="button"
      data-tip={url}
      onClick={() => tryTo('find the source', open)}
      className="max-w-48 shrink-0 truncate rounded-sm text-muted underline decoration-line-strong underline-offset-2 hover:text-accent-text"
    >
      {name}:{line}
    </button>
  );
}

function Row({ tab, entry: { level, text, stack } }: { tab: Tab; entry: ConsoleEntry }): ReactNode {
  const [isUnfolded, setUnfolded] = useState(false);
  const Glyph = level === 'error' ? CircleX : level === 'warning' ? TriangleAlert : undefined;
  const frames = level === 'error' ? stack.slice(0, isUnfolded ? undefined : FOLDED_FRAMES) : [];
  return (
    <div
      className={clsx(
        'flex items-start gap-1.5 border-b px-2 py-[3px] font-mono text-sm leading-[17px]',
        STYLES[level],
      )}
    >
      <span className="mt-0.5 size-3 shrink-0">{Glyph && <Glyph aria-label={level} className="size-3" />}</span>
      <div className="min-w-0 flex-1">
        <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>
        {frames.map((frame, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a recursive call repeats its frame
          <p key={index} className="flex gap-1.5 pl-3 text-muted">
            <span className="truncate">at {frame.name || '(anonymous)'}</span>
            <FrameLink tab={tab} frame={frame} />
          </p>
        ))}
        {frames.length > 0 && frames.length < stack.length && (
          <button type="button" className="ml-3 rounded-sm text-muted hover:text-fg" onClick={() => setUnfolded(true)}>
            {stack.length - frames.length} more…
          </button>
        )}
      </div>
      {level !== 'error' && stack[0] && <FrameLink tab={tab} frame={stack[0]} />}
    </div>
  );
}

function Prompt({ tabId }: { tabId: string }): ReactNode {
  const [text, setText] = useState('');
  const past = useRef({ lines: [] as string[], at: 0 });
  const onKeyDown = (event: KeyboardEvent): void => {
    const { lines, at } = past.current;
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) {
      event.preventDefault();
      past.current.at = Math.max(0, Math.min(lines.length, at + step));
      setText(lines[past.current.at] ?? '');
    } else if (event.key === 'Enter' && text.trim() && !event.nativeEvent.isComposing) {
      past.current.at = lines.push(text);
      setText('');
      void tryTo('run that', call('tab_run_in_console', { tabId, expression: text }));
    }
  };
  return (
    <label className="flex h-7 shrink-0 items-center gap-1.5 border-t px-2 focus-within:bg-hover">
      <ChevronRight className="size-3 text-accent-text" />
      <input
        aria-label="Run JavaScript in the page"
        placeholder="Run JavaScript in the page"
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={onKeyDown}
        className="h-full min-w-0 flex-1 font-mono text-sm outline-none"
      />
    </label>
  );
}

export function ConsoleLog({ tab, filter, onlyErrors }: LogProps): ReactNode {
  const all = useCollection('tabConsole', tab.tabId);
  const entries = useMemo(
    () =>
      all
        ?.filter(({ level, text }) => (!onlyErrors || level === 'error') && text.toLowerCase().includes(filter))
        .sort((a, b) => a.id - b.id),
    [all, filter, onlyErrors],
  );
  return (
    <>
      {!entries && <Loading />}
      {entries?.length === 0 && (
        <EmptyState title={all?.length ? 'No message matches' : 'The page has logged nothing'} />
      )}
      {entries && entries.length > 0 && (
        <FollowingList label="Console messages" entries={entries} isMeasured>
          {(entry) => <Row tab={tab} entry={entry} />}
        </FollowingList>
      )}
      <Prompt tabId={tab.tabId} />
    </>
  );
}
