import type { Attachment } from '@protocol/agents/agents.ts';
import { baseName, parentOf } from '@protocol/files/paths.ts';
import clsx from 'clsx';
import { CircleAlert, Globe, Paperclip, SquareTerminal } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useCollection, useQuery } from '@/_client/index.ts';
import { FileIcon } from '@/_ui/index.ts';
import { type ComposerPlace, type SlashCommand, slashCommandSources } from './extensions.ts';

type Command = SlashCommand & { kind: 'command' };
export type Mention = Attachment | Command;

const MAX_SHOWN = 8;
const ICONS = { tab: Globe, terminal: SquareTerminal, problems: CircleAlert, text: Paperclip, upload: Paperclip };

export function labelOf(attachment: Attachment): string {
  if (attachment.kind === 'file') return baseName(attachment.path);
  return attachment.kind === 'problems' ? 'Problems' : (attachment.label ?? attachment.kind);
}

export function AttachmentIcon({ attachment }: { attachment: Attachment }): ReactNode {
  if (attachment.kind === 'file') return <FileIcon path={attachment.path} />;
  const Glyph = ICONS[attachment.kind];
  return <Glyph className="size-3.5 text-muted" />;
}

/** What `@query` could stand for. Nothing while there is no query. */
export function useMentions(projectId: string, query: string | undefined): Attachment[] {
  const tabs = useCollection('tabs');
  const terminals = useCollection('terminals');
  const { data } = useQuery(
    'workspace_find_files',
    query === undefined ? null : { projectId, query, limit: MAX_SHOWN },
  );
  if (query === undefined) return [];
  const isHere = (item: { projectId: string | null }): boolean => item.projectId === projectId;
  const others: Attachment[] = [
    { kind: 'problems' },
    ...(tabs
      ?.filter(isHere)
      .map(({ tabId, title, url }): Attachment => ({ kind: 'tab', tabId, label: title || url })) ?? []),
    ...(terminals
      ?.filter(isHere)
      .map(({ terminalId, title }): Attachment => ({ kind: 'terminal', terminalId, label: title })) ?? []),
  ];
  const wanted = query.toLowerCase();
  const matching = others.filter(
    (each) => each.kind.startsWith(wanted) || (wanted.length > 1 && labelOf(each).toLowerCase().includes(wanted)),
  );
  return [...matching, ...(data?.files.map(({ path }): Attachment => ({ kind: 'file', path })) ?? [])].slice(
    0,
    MAX_SHOWN,
  );
}

/** What `/query` could stand for. Nothing while there is no query. */
export function useSlashCommands({ projectId, agentId }: ComposerPlace, query: string | undefined): Command[] {
  const [commands, setCommands] = useState<SlashCommand[]>([]);
  const isAsked = query !== undefined;
  useEffect(() => {
    if (!isAsked) return;
    Promise.all(slashCommandSources.map((source) => source({ projectId, agentId }))).then(
      (lists) => setCommands(lists.flat()),
      () => setCommands([]),
    );
  }, [projectId, agentId, isAsked]);
  if (!isAsked) return [];
  return commands
    .filter(({ name }) => name.includes(query))
    .sort((one, other) => one.name.indexOf(query) - other.name.indexOf(query) || one.name.localeCompare(other.name))
    .slice(0, MAX_SHOWN)
    .map((command) => ({ ...command, kind: 'command' }));
}

function MentionRow({ mention }: { mention: Mention }): ReactNode {
  const isCommand = mention.kind === 'command';
  const kind = mention.kind === 'file' ? parentOf(mention.path) : mention.kind !== 'problems' && mention.kind;
  return (
    <>
      {!isCommand && <AttachmentIcon attachment={mention} />}
      <span className="truncate">{isCommand ? `/${mention.name}` : labelOf(mention)}</span>
      <span className="min-w-0 flex-1 truncate text-faint text-sm">{isCommand ? mention.description : kind}</span>
    </>
  );
}

interface ListProps {
  id: string;
  mentions: Mention[];
  active: number;
  onPick(mention: Mention): void;
}

/** The keyboard stays in the message box, which names the active option. */
export function MentionList({ id, mentions, active, onPick }: ListProps): ReactNode {
  return (
    <div
      id={id}
      role="listbox"
      aria-label={mentions[0]?.kind === 'command' ? 'Commands' : 'Things to attach'}
      className="floating absolute inset-x-0 bottom-full z-10 mb-1 p-1"
    >
      {mentions.map((mention, index) => (
        <div
          key={JSON.stringify(mention)}
          id={`${id}-${index}`}
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          onMouseDown={(event) => {
            event.preventDefault();
            onPick(mention);
          }}
          className={clsx(
            'flex h-7 cursor-default items-center gap-2 rounded-md px-2',
            index === active ? 'bg-selected' : 'hover:bg-hover',
          )}
        >
          <MentionRow mention={mention} />
        </div>
      ))}
    </div>
  );
}
