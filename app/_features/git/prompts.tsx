import { lazy, type ReactNode } from 'react';
import { useCollection } from '@/_client/index.ts';
import { Boundary } from '@/_ui/index.ts';

const PromptDialog = lazy(() => import('./prompt-dialog.tsx'));

/** Following `gitPrompts` is also how the server knows that someone could answer. */
export function Prompts(): ReactNode {
  const prompt = useCollection('gitPrompts')?.[0];
  return <Boundary isQuiet>{prompt && <PromptDialog key={prompt.promptId} {...prompt} />}</Boundary>;
}
