import { create } from 'zustand';
import type { DiffLine } from '@/_ui/index.ts';

export interface Comment {
  path: string;
  line: DiffLine;
  text: string;
}

const NONE: Comment[] = [];

/** Unsent comments by review, kept while its tab is closed. */
const useStore = create<Record<string, Comment[]>>(() => ({}));

export function useComments(review: string): Comment[] {
  return useStore((all) => all[review] ?? NONE);
}

/** Sets the comment on a line, or with no text removes it. */
export function setComment(review: string, path: string, line: DiffLine, text: string | undefined): void {
  useStore.setState(({ [review]: comments = NONE }) => {
    const others = comments.filter((each) => each.path !== path || each.line.index !== line.index);
    return { [review]: text === undefined ? others : [...others, { path, line, text }] };
  });
}

export function clearComments(review: string): void {
  useStore.setState({ [review]: NONE });
}

export function messageFrom(comments: Comment[]): string {
  const sorted = comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.line.index - b.line.index);
  const items = sorted.map(
    ({ path, line, text }) =>
      `${path}:${line.number}${line.kind === 'removed' ? ' (removed line)' : ''}\n> ${line.text.trim()}\n${text.trim()}`,
  );
  return ['Please address my comments on your changes.', ...items].join('\n\n');
}
