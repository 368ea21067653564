import type { Attachment } from '@protocol/agents.ts';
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
import { Button, IconButton, tryTo } from '@/_ui/index.ts';
import { addToDraft, changeDraft, type Draft, takeDraft, useDraft } from './drafts.ts';
import { AttachmentIcon, labelOf, MentionList, useMentions } from './mentions.tsx';
import { attachFiles } from './uploads.ts';

interface Props {
  projectId: string;
  draftKey: string;
  placeholder: string;
  focusRequest: number;
  /** Resolves to false when the message was not sent. */
  onSend(draft: Draft): Promise<boolean>;
  /** Given while the agent works. */
  onStop?: (() => unknown) | undefined;
  /** The pickers. */
  children: ReactNode;
  meter?: ReactNode;
}

const MENTION = /(?<=^|\s)@(\S{0,200})$/;

export function Composer({
  projectId,
  draftKey,
  placeholder,
  focusRequest,
  onSend,
  onStop,
  children,
  meter,
}: Props): ReactNode {
  const { text, attachments } = useDraft(draftKey);
  const box = useRef<HTMLTextAreaElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const listId = useId();
  const [mention, setMention] = useState<{ query: string; end: number; active: number }>();
  const mentions = useMentions(projectId, mention?.query);
  const active = Math.min(mention?.active ?? 0, mentions.length - 1);
  const isEmpty = !text.trim() && attachments.length === 0;
  useEffect(() => {
    if (focusRequest) box.current?.focus();
  }, [focusRequest]);

  const send = async (): Promise<void> => {
    if (isEmpty) return;
    if (window.Notification?.permission === 'default') void Notification.requestPermission();
    const draft = takeDraft(draftKey);
    setMention(undefined);
    if (!(await tryTo('send the message', onSend(draft)))) addToDraft(draftKey, draft);
  };

  const pick = (attachment: Attachment): void => {
    if (!mention || !box.current) return;
    box.current.setRangeText(`@${labelOf(attachment)} `, mention.end - mention.query.length - 1, mention.end, 'end');
    const { value } = box.current;
    changeDraft(draftKey, () => ({ text: value }));
    addToDraft(draftKey, { attachments: [attachment] });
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
      : { Enter: send, Escape: onStop };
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
          const query = MENTION.exec(value.slice(Math.max(0, end - 202), end))?.[1];
          setMention(query === undefined ? undefined : { query, end, active: 0 });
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
        </div>
        {meter}
        {onStop && (
          <Button
            size="sm"
            icon={Square}
            aria-label="Stop the agent"
            data-tip="Stop"
            data-tip-keys="Escape"
            onClick={onStop}
          >
            Stop
          </Button>
        )}
        {!(onStop && isEmpty) && (
          <Button
            size="sm"
            variant="primary"
            icon={ArrowUp}
            className="px-1.5!"
            aria-label={onStop ? 'Queue' : 'Send'}
            data-tip={onStop ? 'Queue' : 'Send'}
            data-tip-keys="Enter"
            disabled={isEmpty}
            onClick={send}
          />
        )}
      </div>
    </div>
  );
}
