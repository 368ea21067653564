import type { GitFile } from '@protocol/git/git.ts';
import { Check } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Boundary, Button, Checkbox, formatKeys, Textarea, tryTo } from '@/_ui/index.ts';
import { commit } from '../actions/changes.ts';
import { useTasks } from '../actions/tasks.ts';
import { commitBoxActions } from '../commit-box-actions.ts';
import { remember, usePreferences } from '../preferences.ts';
import type { Repository } from '../state.ts';

export function CommitBox({ repository, files }: { repository: Repository; files: readonly GitFile[] }): ReactNode {
  const { projectId, operation, preparedMessage } = repository;
  const message = usePreferences(({ messages }) => messages[projectId] ?? '');
  const isBusy = useTasks(({ tasks }) =>
    tasks.some((each) => each.projectId === projectId && each.label === 'Commit' && each.controller),
  );
  /** The last commit's message, while that commit is to be amended. */
  const [amended, setAmended] = useState<string>();
  const setMessage = (text: string): void => remember('messages', projectId, text);
  const [amend, isMerging] = [amended !== undefined, operation === 'merge'];
  const stagesAll = !amend && !isMerging && files.length > 0 && !files.some(({ staged }) => staged);
  const isReady =
    !files.some(({ conflict }) => conflict) && (isMerging || (message.trim() !== '' && (amend || files.length > 0)));

  const submit = async (): Promise<void> => {
    if (!isReady || isBusy || !(await commit(projectId, { message, amend, stagesAll }))) return;
    if (usePreferences.getState().messages[projectId] === message) setMessage('');
    setAmended(undefined);
  };
  const toggleAmend = async (isOn: boolean): Promise<void> => {
    const last = isOn ? (await tryTo('read the last commit', call('git_show', { projectId })))?.message : undefined;
    if (message === (amended ?? '')) setMessage(last ?? '');
    setAmended(last);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void submit();
  };

  return (
    <div className="flex shrink-0 flex-col gap-2 px-2 pt-1 pb-2">
      <div className="relative">
        <Textarea
          data-autofocus
          aria-label="Commit message"
          placeholder={(isMerging && preparedMessage) || `Message (${formatKeys('Mod+Enter')} to commit)`}
          className="max-h-48 pr-8"
          value={message}
          onChange={({ target }) => setMessage(target.value)}
          onKeyDown={onKeyDown}
        />
        <div className="absolute top-1 right-1 flex flex-col">
          {[...commitBoxActions.entries()].map(([key, Action]) => (
            <Boundary key={key} isQuiet>
              <Action projectId={projectId} message={message} setMessage={setMessage} />
            </Boundary>
          ))}
        </div>
      </div>
      <div className="flex items-center gap-3">
        <Button variant="primary" icon={Check} className="flex-1" disabled={!isReady} isBusy={isBusy} onClick={submit}>
          {amend ? 'Amend commit' : isMerging ? 'Commit merge' : stagesAll ? 'Commit all' : 'Commit'}
        </Button>
        <Checkbox
          label="Amend"
          className="pr-1 text-muted text-sm"
          checked={amend}
          disabled={!repository.commit || isMerging}
          onChange={toggleAmend}
        />
      </div>
    </div>
  );
}
