import type { EntryOf } from '@protocol/agents/agents.ts';
import { summariseInput } from '@protocol/tool-summary.ts';
import { toolsetOf } from '@protocol/toolsets.ts';
import clsx from 'clsx';
import {
  ChevronRight,
  CircleHelp,
  CircleX,
  FileText,
  GitBranch,
  Globe,
  Pencil,
  Play,
  SquareTerminal,
  Wrench,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { capitalize, DiffView, describeValue, formatDuration, type Icon, Spinner } from '@/_ui/index.ts';
import { Output, Picture } from './parts.tsx';

const ICONS: Record<string, Icon> = {
  files: FileText,
  terminal: SquareTerminal,
  run: Play,
  git: GitBranch,
  browser: Globe,
};
const TITLES: Record<string, string> = {
  shell_run: 'Run',
  project_run: 'Run the project',
  browser_open: 'Open page',
  browser_observe: 'Read page',
};
const STATUS_WORDS = { pending: 'Waiting', running: 'Running', done: '', failed: 'Failed', unknown: 'Outcome unknown' };
const LIVE_TAIL = 600;

/** "Read file" for `workspace_read_file`. An ACP agent's own tools come with a title. */
function titleOf(name: string): string {
  return (
    TITLES[name] ??
    (/^[a-z]+(_[a-z]+)+$/.test(name)
      ? capitalize(name.replace(/^(workspace|browser)_/, '').replaceAll('_', ' '))
      : name)
  );
}

function StatusIcon({ entry: { status, name, diff } }: { entry: EntryOf<'tool'> }): ReactNode {
  if (status === 'running') return <Spinner className="size-3.5 text-accent-text" />;
  if (status === 'failed') return <CircleX className="size-3.5 text-danger" />;
  if (status === 'unknown') return <CircleHelp className="size-3.5 text-warning" />;
  const Glyph = diff ? Pencil : (ICONS[toolsetOf(name)] ?? Wrench);
  return <Glyph className="size-3.5 text-faint" />;
}

function argumentsOf({ input, diff }: EntryOf<'tool'>): string {
  const lines = Object.entries(input).map(([key, value]) => `${key}: ${describeValue(value)}`);
  return diff ? '' : lines.join('\n');
}

export function ToolCard({ agentId, entry }: { agentId: string; entry: EntryOf<'tool'> }): ReactNode {
  const { name, input, status, text, diff, imageIds = [], durationMs = 0 } = entry;
  const [isOpen, setOpen] = useState(false);
  const given = isOpen && argumentsOf(entry);
  const isTrouble = status === 'failed' || status === 'unknown';
  const glimpse = isTrouble
    ? text.replace(/^[A-Z_]+: /, '').slice(0, LIVE_TAIL)
    : status === 'running' && text.slice(-LIVE_TAIL).trimEnd().split('\n').slice(-5).join('\n');
  return (
    <section
      aria-label={titleOf(name)}
      data-status={status}
      className="divide-y overflow-hidden rounded-lg border [&+section]:-mt-1"
    >
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex h-7 w-full items-center gap-2 px-2.5 text-left text-sm -outline-offset-2 hover:bg-hover"
      >
        <StatusIcon entry={entry} />
        <span className="max-w-2/3 shrink-0 truncate font-medium">{titleOf(name)}</span>
        <span className="min-w-0 flex-1 truncate font-mono text-muted">{summariseInput(input)}</span>
        <span className="shrink-0 text-faint tabular-nums">
          {STATUS_WORDS[status] || (durationMs >= 1000 && formatDuration(durationMs))}
        </span>
        <ChevronRight className={clsx('size-3 text-faint transition-transform', isOpen && 'rotate-90')} />
      </button>
      {given && <Output label="Arguments" text={given} />}
      {diff && <DiffView diff={diff} className={isOpen ? 'max-h-120' : 'max-h-44'} />}
      {isOpen ? text && <Output label="Result" text={text} /> : glimpse && <Output label="Result" text={glimpse} />}
      {imageIds.map((imageId) => (
        <div key={imageId} className="p-2">
          <Picture agentId={agentId} imageId={imageId} label="Screenshot" />
        </div>
      ))}
    </section>
  );
}
