import type { ProviderKind } from '@protocol/models/models.ts';
import { ChevronRight, Cpu, KeyRound, Server } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { EmptyState, type Icon } from '@/_ui/index.ts';
import { ProviderDialog } from './provider-dialog.tsx';
import { useOllamaOffer } from './use-ollama.ts';

interface Way {
  icon: Icon;
  title: string;
  description: string;
  run(): unknown;
}

/** The ways to a first model. `otherWays` follow them. */
export default function SetupGuide({ otherWays }: { otherWays: Way[] }): ReactNode {
  const ollama = useOllamaOffer();
  const [kind, setKind] = useState<ProviderKind>();
  const ways: Way[] = [
    ...(ollama ? [{ icon: Cpu, title: 'Use Ollama', description: ollama.description, run: ollama.accept }] : []),
    {
      icon: KeyRound,
      title: 'Add an API key',
      description: 'Anthropic, OpenAI or Google.',
      run: () => setKind('anthropic'),
    },
    {
      icon: Server,
      title: 'Connect a model server',
      description: 'llama.cpp, LM Studio, vLLM, OpenRouter or Ollama.',
      run: () => setKind('openai-compatible'),
    },
    ...otherWays,
  ];
  return (
    <EmptyState
      icon={Cpu}
      tone="accent"
      title="Set up a model"
      description="An agent edits your code, runs the app and tries it in the browser. It needs a model to think with."
    >
      <div className="flex w-88 max-w-full flex-col gap-2">
        {ways.map(({ icon: Glyph, title, description, run }) => (
          <button
            key={title}
            type="button"
            onClick={run}
            className="flex items-center gap-3 rounded-lg border px-3 py-2 text-left hover:bg-hover"
          >
            <Glyph className="text-muted" />
            <span className="min-w-0 flex-1">
              <span className="block font-medium">{title}</span>
              <span className="block text-muted text-sm">{description}</span>
            </span>
            <ChevronRight className="text-faint" />
          </button>
        ))}
      </div>
      {kind && <ProviderDialog initialKind={kind} onClose={() => setKind(undefined)} />}
    </EmptyState>
  );
}
