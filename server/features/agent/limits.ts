export const MAX_MESSAGE_CHARACTERS = 1_000_000;
export const MAX_ATTACHMENTS = 20;
/** Of one attached file, tab or terminal. */
export const MAX_ATTACHED_CHARACTERS = 200_000;
export const MAX_QUEUED_MESSAGES = 20;
/** Of one tool's result, as it is stored and as a large model reads it. */
export const MAX_RESULT_CHARACTERS = 60_000;
/** A model that never stops talking is cut off here. */
export const MAX_REPLY_CHARACTERS = 1_000_000;
export const MAX_ENTRIES = 200_000;
export const MAX_CONVERSATIONS_PER_PROJECT = 2000;
/** A conversation's older images are dropped. */
export const KEPT_IMAGES = 200;
/** How many of a conversation's turns that changed files can still be undone. */
export const KEPT_TURNS = 50;
export const MAX_REVIEWED_FILES = 2000;

/** Keeps the start and the end of a long text, and says how much is gone. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  const clipped = `${text.slice(0, half)}\n[… ${text.length - 2 * half} characters left out …]\n${text.slice(-half)}`;
  // Providers reject half of a surrogate pair.
  return Buffer.from(clipped).toString();
}
