import type { GitPrompt } from '@protocol/git/git.ts';
import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Dialog, Input, tryTo } from '@/_ui/index.ts';

export default function PromptDialog({ promptId, origin, question, isSecret }: GitPrompt): ReactNode {
  const [typed, setTyped] = useState('');
  const send = (answer?: string): unknown => tryTo('answer git', call('git_prompt_answer', { promptId, answer }));
  return (
    <Dialog
      title="Git needs an answer"
      description={`${origin} asks the following. Berth does not keep your answer.`}
      onClose={() => send()}
      onSubmit={() => send(typed)}
      confirmLabel="Continue"
    >
      <p className="wrap-anywhere whitespace-pre-wrap font-mono text-sm">{question}</p>
      <Input
        autoFocus
        aria-label={question}
        type={isSecret ? 'password' : 'text'}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
    </Dialog>
  );
}
