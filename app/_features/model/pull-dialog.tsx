import { messageOf, type ToolProgress } from '@protocol/result.ts';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { call, isCancelled } from '@/_client/index.ts';
import { Dialog, Field, formatBytes, Input, Progress, toast } from '@/_ui/index.ts';

export function PullDialog({ providerName, onClose }: { providerName: string; onClose(): void }): ReactNode {
  const [name, setName] = useState('');
  const [progress, setProgress] = useState<ToolProgress>();
  const [error, setError] = useState<string>();
  const pulling = useRef<AbortController>(undefined);
  useEffect(() => () => pulling.current?.abort(), []);

  const pull = async (): Promise<void> => {
    pulling.current = new AbortController();
    setError(undefined);
    setProgress({ message: 'Starting' });
    try {
      await call(
        'model_pull',
        { model: `${providerName}/${name.trim()}` },
        { signal: pulling.current.signal, onProgress: setProgress },
      );
      toast(`${name} is ready`, { tone: 'success' });
      onClose();
    } catch (failure) {
      if (!isCancelled(failure)) setError(messageOf(failure));
      setProgress(undefined);
    }
  };

  const { done = 0, total, message } = progress ?? {};
  return (
    <Dialog
      title="Pull a model"
      description="Ollama downloads it from its library. An agent needs one that can call tools."
      onClose={onClose}
      onSubmit={pull}
      confirmLabel="Pull"
      isBusy={Boolean(progress)}
      error={error}
    >
      <Field label="Model" hint={total ? `${formatBytes(done)} of ${formatBytes(total)}` : message}>
        <Input
          value={name}
          required
          disabled={Boolean(progress)}
          placeholder="qwen3:8b"
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      {progress && <Progress label="Download" value={total ? done / total : undefined} />}
    </Dialog>
  );
}
