import type { PageDialog, Tab } from '@protocol/browser/browser.ts';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { call, useQuery } from '@/_client/index.ts';
import { Button, Field, FileIcon, Input, ListRow, tryTo } from '@/_ui/index.ts';
import { hostOf } from '../labels.tsx';
import { encodeUploads } from '../surface/files.ts';

interface PromptProps {
  tab: Tab;
  /** A page that asks while the user works elsewhere must not take the keyboard. */
  takesFocus: boolean;
  onAnswered(): void;
}

interface CardProps {
  title: string;
  takesFocus: boolean;
  confirmLabel: string;
  /** Left out for a message that has only OK. */
  cancelLabel?: string | undefined;
  canConfirm?: boolean;
  onAnswer(form: FormData | undefined): unknown;
  children?: ReactNode;
}

/** A question over the page alone: the rest of the workbench stays in use. */
function Card({
  title,
  takesFocus,
  confirmLabel,
  cancelLabel,
  canConfirm = true,
  onAnswer,
  children,
}: CardProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const focus = useEffectEvent(() => {
    const first = takesFocus
      ? form.current?.querySelector<HTMLElement>('input:not([hidden]), [type=submit]')
      : undefined;
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
  });
  useEffect(() => focus(), []);
  return (
    <div className="absolute inset-0 z-10 flex animate-appear items-start justify-center bg-scrim p-4">
      <form
        ref={form}
        role="alertdialog"
        aria-label={title}
        className="floating flex max-h-full w-100 max-w-full flex-col gap-3 overflow-auto p-4"
        onKeyDown={({ key }) => key === 'Escape' && onAnswer(undefined)}
        onSubmit={(event) => {
          event.preventDefault();
          onAnswer(new FormData(event.currentTarget));
        }}
      >
        <h2 className="wrap-anywhere font-semibold">{title}</h2>
        {children}
        <div className="flex justify-end gap-2">
          {cancelLabel && <Button onClick={() => onAnswer(undefined)}>{cancelLabel}</Button>}
          <Button type="submit" variant="primary" disabled={!canConfirm}>
            {confirmLabel}
          </Button>
        </div>
      </form>
    </div>
  );
}

function ScriptDialog({
  tab: { tabId },
  dialog,
  takesFocus,
  onAnswered,
}: PromptProps & { dialog: PageDialog }): ReactNode {
  const { type, message, defaultText, url } = dialog;
  const wording =
    type === 'beforeunload'
      ? { title: 'Leave this page?', confirmLabel: 'Leave', cancelLabel: 'Stay' }
      : { title: `${hostOf(url)} says`, confirmLabel: 'OK', cancelLabel: type === 'alert' ? undefined : 'Cancel' };
  const answer = (form: FormData | undefined): unknown =>
    tryTo(
      'answer the page',
      call('tab_answer_dialog', { tabId, accept: form !== undefined, text: form?.get('text')?.toString() }).then(
        onAnswered,
      ),
    );
  return (
    <Card {...wording} takesFocus={takesFocus} onAnswer={answer}>
      <p className="wrap-anywhere whitespace-pre-wrap text-muted">
        {type === 'beforeunload' ? 'Changes that you made may not be saved.' : message}
      </p>
      {type === 'prompt' && (
        <Input name="text" aria-label="Your answer" defaultValue={defaultText} className="shrink-0" />
      )}
    </Card>
  );
}

function SignIn({ tab: { tabId }, origin, takesFocus, onAnswered }: PromptProps & { origin: string }): ReactNode {
  const answer = (form: FormData | undefined): unknown => {
    const account = form && { username: String(form.get('username')), password: String(form.get('password')) };
    return tryTo('sign in', call('tab_sign_in', { tabId, origin, ...account }).then(onAnswered));
  };
  return (
    <Card
      title={`Sign in to ${origin}`}
      confirmLabel="Sign in"
      cancelLabel="Cancel"
      takesFocus={takesFocus}
      onAnswer={answer}
    >
      <Field label="User name">
        <Input name="username" />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" />
      </Field>
    </Card>
  );
}

function FileChooser({
  tab: { tabId, projectId, url },
  multiple,
  takesFocus,
  onAnswered,
}: PromptProps & { multiple: boolean }): ReactNode {
  const local = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState('');
  const [paths, setPaths] = useState<string[]>([]);
  const { data } = useQuery('workspace_find_files', projectId ? { projectId, query, limit: 50 } : null);
  const answer = (chosen: string[], files: Iterable<File> = []): unknown =>
    tryTo('give the page the files', async () => {
      await call('tab_choose_files', { tabId, paths: chosen, files: await encodeUploads(files) });
      onAnswered();
    });
  const toggle = (path: string): void =>
    setPaths(paths.includes(path) ? paths.filter((each) => each !== path) : multiple ? [...paths, path] : [path]);
  return (
    <Card
      title={`${hostOf(url)} asks for ${multiple ? 'files' : 'a file'}`}
      {...{
        takesFocus,
        cancelLabel: 'Cancel',
        confirmLabel: paths.length > 1 ? `Choose ${paths.length} files` : 'Choose',
      }}
      canConfirm={paths.length > 0}
      onAnswer={(form) => answer(form ? paths : [])}
    >
      <Button onClick={() => local.current?.click()}>From this computer…</Button>
      <input
        ref={local}
        type="file"
        hidden
        multiple={multiple}
        onChange={({ target }) => answer([], target.files ?? [])}
      />
      {projectId && (
        <>
          <Field label="From the project">
            <Input placeholder="Find a file" value={query} onChange={({ target }) => setQuery(target.value)} />
          </Field>
          <div className="-mt-1 h-44 min-h-14 overflow-auto rounded-md border py-1">
            {data?.files.map(({ path }) => (
              <ListRow
                key={path}
                icon={<FileIcon path={path} />}
                isSelected={paths.includes(path)}
                onClick={() => toggle(path)}
              >
                {path}
              </ListRow>
            ))}
            {data?.files.length === 0 && <p className="p-3 text-center text-faint">No file matches.</p>}
          </div>
        </>
      )}
    </Card>
  );
}

export function hasPrompt({ dialog, signIn, fileChooser }: Tab): boolean {
  return Boolean(dialog ?? signIn ?? fileChooser);
}

/** What the page is waiting for the user to answer. */
export function Prompts(props: PromptProps): ReactNode {
  const { dialog, signIn, fileChooser } = props.tab;
  if (dialog) return <ScriptDialog key={JSON.stringify(dialog)} {...props} dialog={dialog} />;
  if (signIn) return <SignIn key={signIn.origin} {...props} origin={signIn.origin} />;
  return fileChooser && <FileChooser {...props} multiple={fileChooser.multiple} />;
}
