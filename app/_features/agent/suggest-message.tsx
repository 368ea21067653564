import { CircleStop, Sparkles } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { call, useSetting } from '@/_client/index.ts';
import { IconButton, tryTo } from '@/_ui/index.ts';
import type { CommitBoxActionProps } from '../git/index.ts';
import { pickModel } from '../model/index.ts';

export default function SuggestMessage({ projectId, message, setMessage }: CommitBoxActionProps): ReactNode {
  const defaultModel = useSetting<string>('models.default');
  const [running, setRunning] = useState<AbortController>();
  const typed = useRef(message);
  typed.current = message;

  const suggest = async (): Promise<void> => {
    const model = defaultModel || (await pickModel());
    if (!model) return;
    const controller = new AbortController();
    setRunning(controller);
    const answer = await tryTo(
      'suggest a message',
      call('git_suggest_message', { projectId, model }, { signal: controller.signal }),
    );
    setRunning(undefined);
    // What the user has typed is theirs: the suggestion goes under it.
    if (answer) setMessage([typed.current.trim(), answer.message].filter(Boolean).join('\n\n'));
  };

  if (running)
    return (
      <IconButton icon={CircleStop} label="Stop suggesting" className="animate-pulse" onClick={() => running.abort()} />
    );
  return <IconButton icon={Sparkles} label="Suggest a commit message" onClick={suggest} />;
}
