import { baseName, childOf } from '@protocol/files/paths.ts';
import { messageOf } from '@protocol/result.ts';
import clsx from 'clsx';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { FileIcon } from '@/_ui/index.ts';
import type { Naming, TreeModel } from './model.ts';
import { Indent } from './tree-row.tsx';

interface NameFieldProps {
  model: TreeModel;
  naming: Naming;
  depth: number;
  /** Gives the keyboard back to the tree. */
  onLeave(): void;
}

/** The row in which a name is typed. Enter or a click elsewhere accepts it; a refusal keeps it open and says why. */
export function NameField({ model, naming, depth, onLeave }: NameFieldProps): ReactNode {
  const before = baseName(naming.renamed ?? '');
  const [name, setName] = useState(before);
  const [problem, setProblem] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  const isSettling = useRef(false);
  const problemId = useId();

  useEffect(() => {
    const dot = before.lastIndexOf('.');
    input.current?.focus();
    input.current?.setSelectionRange(0, naming.kind === 'file' && dot > 0 ? dot : before.length);
  }, [before, naming]);

  const close = (): void => {
    isSettling.current = true;
    if (document.activeElement === input.current) onLeave();
    if (model.state.naming === naming) model.set({ naming: undefined });
  };
  const accept = async (): Promise<void> => {
    if (isSettling.current) return;
    const given = name.trim();
    if (given === '' || name === before) return close();
    isSettling.current = true;
    try {
      await (await import('./actions.ts')).name(model, naming, childOf(naming.folder, given), close);
    } catch (error) {
      isSettling.current = false;
      setProblem(messageOf(error));
    }
  };

  return (
    // biome-ignore lint/a11y/useFocusableInteractive: its field has the focus
    <div role="treeitem" aria-level={depth + 1} className="relative mx-1 flex h-6 items-center gap-1 pl-1">
      <Indent depth={depth} />
      <span className="w-3.5 shrink-0" />
      <FileIcon path={name} isFolder={naming.kind === 'folder'} />
      <input
        ref={input}
        aria-label={naming.renamed ? `New name for ${before}` : `Name of the new ${naming.kind}`}
        aria-invalid={problem !== undefined}
        aria-describedby={problem && problemId}
        autoCapitalize="off"
        autoComplete="off"
        spellCheck={false}
        value={name}
        onChange={(event) => {
          setName(event.target.value);
          setProblem(undefined);
        }}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing) return;
          if (event.key === 'Enter') void accept();
          if (event.key === 'Escape') close();
        }}
        onBlur={() => document.hasFocus() && (problem ? close() : accept())}
        className={clsx(
          'h-full min-w-0 flex-1 rounded-sm border bg-surface px-px outline-none',
          problem ? 'border-danger' : 'border-accent-text',
        )}
      />
      {problem && (
        <p
          id={problemId}
          role="alert"
          className="floating wrap-anywhere absolute inset-x-0 top-7 z-10 p-2 text-danger text-sm"
        >
          {problem}
        </p>
      )}
    </div>
  );
}
