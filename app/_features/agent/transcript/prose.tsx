import { memo, type ReactNode } from 'react';
import { runCommand } from '@/_shell/index.ts';
import { Markdown } from '@/_ui/index.ts';
import { blocksOf } from './blocks.ts';

/** A link with no scheme is to a file of the project, as in `src/a.ts#L12` or `src/a.ts:12`. */
function openProjectLink(href: string): boolean {
  const [, path, line] = /^(?:\.\/)?([^:#]+)(?:(?:#L|:)(\d+).*)?$/.exec(href) ?? [];
  if (path)
    void runCommand('knowledge.open', { path: decodeURIComponent(path), line: line ? Number(line) : undefined });
  return Boolean(path);
}

const Block = memo(({ text }: { text: string }): ReactNode => <Markdown text={text} onLink={openProjectLink} />);

export function Prose({ text, isStreaming }: { text: string; isStreaming: boolean }): ReactNode {
  return (
    <div className="space-y-[0.7em] px-1 [&>*+*>:is(h1,h2,h3,h4,h5,h6):first-child]:mt-[1.3em]">
      {[...blocksOf(text, !isStreaming).entries()].map(([position, block]) => (
        <Block key={position} text={block} />
      ))}
    </div>
  );
}
