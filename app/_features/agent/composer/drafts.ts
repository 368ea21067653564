import type { Attachment } from '@protocol/agents/agents.ts';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';

export interface Draft {
  text: string;
  attachments: Attachment[];
}

const EMPTY: Draft = { text: '', attachments: [] };
/** A longer text stays in memory only: storing it on each key would be felt. */
const MAX_STORED_CHARACTERS = 50_000;

/** Unsent messages by conversation. Their text survives a reload. */
const useDrafts = create<Record<string, Draft>>()(
  persist((): Record<string, Draft> => ({}), {
    name: 'berth.agentDrafts',
    storage: createJSONStorage(() => sessionStorage),
    partialize: (drafts) =>
      Object.fromEntries(
        Object.entries(drafts)
          .filter(([, { text }]) => text && text.length <= MAX_STORED_CHARACTERS)
          .map(([key, { text }]) => [key, { text, attachments: [] }]),
      ),
  }),
);

export function useDraft(key: string): Draft {
  return useDrafts((drafts) => drafts[key] ?? EMPTY);
}

export function changeDraft(key: string, change: (draft: Draft) => Partial<Draft>): void {
  useDrafts.setState(({ [key]: draft = EMPTY }) => ({ [key]: { ...draft, ...change(draft) } }));
}

/** Empties a draft, and returns what it held. */
export function takeDraft(key: string): Draft {
  const draft = useDrafts.getState()[key] ?? EMPTY;
  changeDraft(key, () => EMPTY);
  return draft;
}

/** Puts text and attachments before whatever the draft holds. */
export function addToDraft(key: string, { text = '', attachments = [] }: Partial<Draft>): void {
  changeDraft(key, (draft) => ({
    text: [text, draft.text].filter(Boolean).join('\n\n'),
    attachments: [
      ...new Map([...draft.attachments, ...attachments].map((each) => [JSON.stringify(each), each])).values(),
    ],
  }));
}

/** A conversation's id, or for one that has not begun, a key of its project. */
export function draftKeyOf(paneKey: string, projectId: string | null): string {
  return `${projectId}/${paneKey}`;
}
