import { memo, type ReactNode } from 'react';
import { call } from '@/_client/index.ts';
import { currentContext, runCommand } from '@/_shell/index.ts';
import { Markdown, tryTo } from '@/_ui/index.ts';
import { blocksOf } from './blocks.ts';

async function openPath(path: string, line: number | undefined): Promise<void> {
  const { projects } = await call('project_list', {});
  const root = `${projects.find(({ projectId }) => projectId === currentContext().projectId)?.path}/`;
  await runCommand('knowledge.open', { path: path.startsWith(root) ? path.slice(root.length) : path, line });
}

/** A link with no scheme is to a file of the project, as in `src/a.ts#L12` or `src/a.ts:12`, or by its full path. */
function openProjectLink(href: string): boolean {
  const [, path, line] = /^(?:\.\/)?([^:#]+)(?:(?:#L|:)(\d+).*)?$/.exec(href) ?? [];
  if (path) void tryTo('open the link', () => openPath(decodeURIComponent(path), line ? Number(line) : undefined));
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
