import { ArrowUp, Paperclip, Square, X } from 'lucide-react';
import {
  type ClipboardEvent,
  type DragEvent,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useRef,
  useState,
} from 'react';
import { Boundary, Button, IconButton, tryTo } from '@/_ui/index.ts';
import { endTyping } from '../typing.ts';
import { addToDraft, changeDraft, type Draft, takeDraft, useDraft } from './drafts.ts';
import { composerControls } from './extensions.ts';
import { AttachmentIcon, labelOf, type Mention, MentionList, useMentions, useSlashCommands } from './mentions.tsx';
import { attachFiles } from './uploads.ts';

interface Props {
  projectId: string;
  /** Left out before the conversation has begun. */
  agentId?: string;
  draftKey: string;
  placeholder: string;
  focusRequest: number;
  /** Resolves to false when the message was not sent. */
  onSend(draft: Draft): Promise<boolean>;
  /** A message would be queued. */
  isWorking?: boolean;
  /** Given while there is a turn to stop. */
  onStop?: (() => unknown) | undefined;
  /** The pickers. */
  children: ReactNode;
  meter?: ReactNode;
}

const MENTION = /(?<=^|\s)@(\S{0,200})$/;
const SLASH_COMMAND = /^\/(\S{0,64})$/;

export function Composer({
  projectId,
  agentId,
  draftKey,
  placeholder,
  focusRequest,
  onSend,
  isWorking = false,
  onStop,
  children,
  meter,
}: Props): ReactNode {
  const { text, attachments } = useDraft(draftKey);
  const box = useRef<HTMLTextAreaElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const listId = useId();
  const [mention, setMention] = useState<{ query: string; isCommand: boolean; end: number; active: number }>();
  const things = useMentions(projectId, mention?.isCommand ? undefined : mention?.query);
  const commands = useSlashCommands({ projectId, agentId }, mention?.isCommand ? mention.query : undefined);
  const mentions = [...commands, ...things];
  const active = Math.min(mention?.active ?? 0, mentions.length - 1);
  const isEmpty = !text.trim() && attachments.length === 0;
  useEffect(() => {
    if (focusRequest) box.current?.focus();
  }, [focusRequest]);

  const send = async (): Promise<void> => {
    if (isEmpty) return;
    endTyping();
    if (window.Notification?.permission === 'default') void Notification.requestPermission();
    const draft = takeDraft(draftKey);
    setMention(undefined);
    if (!(await tryTo('send the message', onSend(draft)))) addToDraft(draftKey, draft);
  };

  const pick = (picked: Mention): void => {
    if (!mention || !box.current) return;
    const word = picked.kind === 'command' ? `/${picked.name}` : `@${labelOf(picked)}`;
    box.current.setRangeText(`${word} `, mention.end - mention.query.length - 1, mention.end, 'end');
    const { value } = box.current;
    changeDraft(draftKey, () => ({ text: value }));
    if (picked.kind !== 'command') addToDraft(draftKey, { attachments: [picked] });
    setMention(undefined);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || event.shiftKey) return;
    const chosen = mentions[active];
    const move = (step: number): void =>
      setMention(mention && { ...mention, active: (active + step + mentions.length) % mentions.length });
    const handlers: Record<string, (() => unknown) | undefined> = chosen
      ? {
          ArrowDown: () => move(1),
          ArrowUp: () => move(-1),
          Enter: () => pick(chosen),
          Tab: () => pick(chosen),
          Escape: () => setMention(undefined),
        }
      : { Enter: send, Escape: isWorking ? onStop : undefined };
    if (!handlers[event.key]) return;
    event.preventDefault();
    handlers[event.key]?.();
  };

  const takeFiles = (event: ClipboardEvent | DragEvent, { files, types }: DataTransfer): void => {
    // Office programs copy a picture of the text along with it.
    if (files.length === 0 || types.includes('text/rtf')) return;
    event.preventDefault();
    event.stopPropagation();
    void attachFiles(draftKey, [...files]);
  };

  return (
    <div className="relative rounded-lg border border-line-strong bg-surface transition-colors has-[textarea:focus]:border-accent-text has-[textarea:focus]:ring-2 has-[textarea:focus]:ring-selected">
      {mentions.length > 0 && <MentionList id={listId} mentions={mentions} active={active} onPick={pick} />}
      {attachments.length > 0 && (
        <ul aria-label="Attachments" className="flex flex-wrap gap-1 px-2 pt-2">
          {[...attachments.entries()].map(([index, attachment]) => (
            <li
              key={index}
              className="flex h-6 max-w-56 items-center gap-1.5 rounded-md border bg-inset pr-0.5 pl-1.5 text-sm"
            >
              <AttachmentIcon attachment={attachment} />
              <span className="truncate">{labelOf(attachment)}</span>
              <IconButton
                size="xs"
                icon={X}
                label={`Remove ${labelOf(attachment)}`}
                onClick={() => changeDraft(draftKey, () => ({ attachments: attachments.toSpliced(index, 1) }))}
              />
            </li>
          ))}
        </ul>
      )}
      <textarea
        ref={box}
        data-autofocus
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={mentions.length > 0 ? listId : undefined}
        aria-activedescendant={mentions.length > 0 ? `${listId}-${active}` : undefined}
        placeholder={placeholder}
        value={text}
        onChange={({ target: { value, selectionEnd: end } }) => {
          changeDraft(draftKey, () => ({ text: value }));
          const command = SLASH_COMMAND.exec(value.slice(0, end))?.[1];
          const query = command ?? MENTION.exec(value.slice(Math.max(0, end - 202), end))?.[1];
          setMention(query === undefined ? undefined : { query, isCommand: command !== undefined, end, active: 0 });
        }}
        onKeyDown={onKeyDown}
        onBlur={() => setMention(undefined)}
        onPaste={(event) => takeFiles(event, event.clipboardData)}
        onDrop={(event) => takeFiles(event, event.dataTransfer)}
        className="field-sizing-content block max-h-56 min-h-12 w-full resize-none px-3 pt-2 outline-none"
      />
      <div className="flex items-end gap-1 p-1.5">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-0.5">
          <IconButton icon={Paperclip} label="Attach files" onClick={() => chooser.current?.click()} />
          <input
            ref={chooser}
            hidden
            multiple
            type="file"
            onChange={({ target }) => {
              void attachFiles(draftKey, [...(target.files ?? [])]);
              target.value = '';
            }}
          />
          {children}
          {[...composerControls.entries()].map(([index, Control]) => (
            <Boundary key={index} isQuiet>
              <Control projectId={projectId} agentId={agentId} />
            </Boundary>
          ))}
        </div>
        {meter}
        {onStop && (
          <Button
            size="sm"
            icon={Square}
            aria-label="Stop the agent"
            data-tip="Stop"
            data-tip-keys={isWorking ? 'Escape' : undefined}
            onClick={onStop}
          >
            Stop
          </Button>
        )}
        {!(isWorking && isEmpty) && (
          <Button
            size="sm"
            variant="primary"
            icon={ArrowUp}
            className="px-1.5!"
            aria-label={isWorking ? 'Queue' : 'Send'}
            data-tip={isWorking ? 'Queue' : 'Send'}
            data-tip-keys="Enter"
            disabled={isEmpty}
            onClick={send}
          />
        )}
      </div>
    </div>
  );
}
