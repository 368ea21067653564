import { lazy, type ReactNode, Suspense } from 'react';

export interface MarkdownProps {
  text: string;
  /** Turns an image's address into one on this origin. Any other image is drawn as its description. */
  resolveImage?: ((source: string) => string | undefined) | undefined;
  /** Returns true if it handled the link. Otherwise a web link opens in a new browser tab. */
  onLink?: ((href: string) => boolean) | undefined;
  className?: string;
}

const Rendered = lazy(() => import('./markdown-rendered.tsx'));

/** GitHub's Markdown, with no HTML and no remote images. */
export function Markdown(props: MarkdownProps): ReactNode {
  return (
    <Suspense fallback={<div className="whitespace-pre-wrap">{props.text}</div>}>
      <Rendered {...props} />
    </Suspense>
  );
}
