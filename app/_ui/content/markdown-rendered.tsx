import clsx from 'clsx';
import { type ComponentProps, createContext, memo, type ReactNode, use, useRef } from 'react';
import ReactMarkdown, { defaultUrlTransform } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { CopyButton } from '../controls/copy-button.tsx';
import type { MarkdownProps } from './markdown.tsx';
import './markdown.css';

const Options = createContext<Pick<MarkdownProps, 'onLink' | 'resolveImage'>>({});

function Link({ href = '', children }: ComponentProps<'a'>): ReactNode {
  const { onLink } = use(Options);
  const isExternal = /^(https?|mailto):/i.test(href);
  if (!isExternal && !onLink) return <span>{children}</span>;
  return (
    <a
      href={href}
      target="_blank"
      rel="noreferrer"
      data-tip={href}
      onClick={(event) => (onLink?.(href) || !isExternal) && event.preventDefault()}
    >
      {children}
    </a>
  );
}

function Picture({ src, alt = '' }: ComponentProps<'img'>): ReactNode {
  const source = use(Options).resolveImage?.(String(src));
  return source ? <img src={source} alt={alt} /> : <span className="text-faint">[{alt || 'image'}]</span>;
}

function CodeBlock({ children }: ComponentProps<'pre'>): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  return (
    <div className="group relative">
      <pre ref={block}>{children}</pre>
      <CopyButton
        label="Copy code"
        text={() => block.current?.textContent ?? ''}
        className="on-hover absolute top-1.5 right-1.5 bg-inset"
      />
    </div>
  );
}

function Task({ checked }: ComponentProps<'input'>): ReactNode {
  return <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'Not done'} />;
}

const COMPONENTS = { a: Link, img: Picture, pre: CodeBlock, input: Task };

/** In `cart.ts:12` the colon is before a line, and ends no scheme. */
function safeUrl(url: string): string {
  return defaultUrlTransform(/^[\w.-]+\.\w+:\d+([:-]\d+)?$/.test(url) ? `./${url}` : url);
}

const Parsed = memo(
  ({ text }: { text: string }): ReactNode => (
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS} urlTransform={safeUrl}>
      {text}
    </ReactMarkdown>
  ),
);

export default function Rendered({ text, className, ...options }: MarkdownProps): ReactNode {
  return (
    <div className={clsx('markdown', className)}>
      <Options value={options}>
        <Parsed text={text} />
      </Options>
    </div>
  );
}
