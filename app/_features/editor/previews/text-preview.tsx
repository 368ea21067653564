import { mediaTypeOf } from '@protocol/files/editor.ts';
import { baseName } from '@protocol/files/paths.ts';
import { FileText } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { EmptyState, Markdown, ScrollRegion } from '@/_ui/index.ts';
import type { CodeEditor, ProjectFile, TextModel } from '../monaco/api.ts';
import { openFile } from '../open.ts';
import { useMediaUrl } from './media.ts';
import { Picture } from './picture.tsx';

interface PreviewProps {
  file: ProjectFile;
  model: TextModel;
  /** The source beside it, whose scrolling it follows. */
  editor: CodeEditor | undefined;
}

const REDRAW_DELAY_MS = 150;
/** Markdown is parsed whole, on the page's own thread. */
const MAX_MARKDOWN_LENGTH = 1024 * 1024;
const BASE = 'https://project.invalid';

function useText(model: TextModel): string {
  const [text, setText] = useState(() => model.getValue());
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const read = (): unknown => model.isDisposed() || setText(model.getValue());
    const listener = model.onDidChangeContent(() => {
      clearTimeout(timer);
      timer = setTimeout(read, REDRAW_DELAY_MS);
    });
    read();
    return () => listener.dispose();
  }, [model]);
  return text;
}

/** Where a link in the file at `from` leads, if that is in the project. */
function targetOf(href: string, from: string): { path: string; fragment: string } | undefined {
  try {
    const url = new URL(href, `${BASE}/${from.split('/').map(encodeURIComponent).join('/')}`);
    return url.origin === BASE
      ? { path: decodeURIComponent(url.pathname.slice(1)), fragment: decodeURIComponent(url.hash.slice(1)) }
      : undefined;
  } catch {
    return undefined;
  }
}

/** As GitHub names a heading. */
const slugOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function MarkdownPreview({ file, editor, text }: Omit<PreviewProps, 'model'> & { text: string }): ReactNode {
  const frame = useRef<HTMLElement>(null);
  const { urlOf } = useMediaUrl(file.projectId);
  useEffect(() => {
    const listener = editor?.onDidScrollChange(({ scrollTop, scrollHeight }) => {
      const share = scrollTop / Math.max(1, scrollHeight - editor.getLayoutInfo().height);
      frame.current?.scrollTo({ top: share * frame.current.scrollHeight });
    });
    return () => listener?.dispose();
  }, [editor]);
  const resolveImage = (source: string): string | undefined => {
    const path = targetOf(source, file.path)?.path;
    return path && mediaTypeOf(path) && urlOf?.(path);
  };
  const onLink = (href: string): boolean => {
    const target = targetOf(href, file.path);
    if (!target) return false;
    const headings = [...(frame.current?.querySelectorAll('h1, h2, h3, h4, h5, h6') ?? [])];
    if (target.path === file.path)
      headings.find((each) => slugOf(each.textContent) === target.fragment)?.scrollIntoView();
    else void openFile(target.path, { line: Number(/^L(\d+)/.exec(target.fragment)?.[1]) || undefined });
    return true;
  };
  return (
    <ScrollRegion ref={frame} label={`Preview of ${baseName(file.path)}`} className="flex-1 px-8 py-4 outline-none">
      <Markdown text={text} resolveImage={resolveImage} onLink={onLink} className="mx-auto max-w-3xl" />
    </ScrollRegion>
  );
}

/** Markdown or SVG, drawn from the text in the editor, saved or not. */
export default function TextPreview({ file, model, editor }: PreviewProps): ReactNode {
  const text = useText(model);
  if (text.trim() === '')
    return <EmptyState icon={FileText} title="Nothing to preview" description="The file is empty." />;
  if (mediaTypeOf(file.path))
    return <Picture url={`data:image/svg+xml,${encodeURIComponent(text)}`} name={baseName(file.path)} />;
  if (text.length > MAX_MARKDOWN_LENGTH)
    return <EmptyState icon={FileText} title="Too long to preview" description="Markdown is previewed up to 1 MiB." />;
  return <MarkdownPreview file={file} editor={editor} text={text} />;
}
