import { create } from 'zustand';
import { persist } from 'zustand/middleware';

interface Preferences {
  /** Commit messages in the writing, by project. */
  messages: Record<string, string>;
  /** The selected row of each project's changes. */
  selections: Record<string, string>;
  isTree: boolean;
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ messages: {}, selections: {}, isTree: true }), { name: 'berth.git' }),
);

export function remember(what: 'messages' | 'selections', projectId: string, value: string): void {
  usePreferences.setState((all) => ({ [what]: { ...all[what], [projectId]: value } }));
}

/** The files that show blame on every line, as `<project>/<path>`. */
export const useBlamed = create<Record<string, boolean>>(() => ({}));
