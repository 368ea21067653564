import * as z from 'zod';

export const TerminalInfo = z.object({
  terminalId: z.string(),
  projectId: z.string().nullable(),
  /** The name that the user gave it, or else that of the program in its foreground. */
  title: z.string(),
  /** Its shell's working folder. */
  folder: z.string(),
  /** `asleep` since the server restarted: it gets a shell when it is next used. */
  status: z.enum(['running', 'asleep', 'exited']),
  /** Whether a program other than the shell is in the foreground. */
  isBusy: z.boolean(),
  exitCode: z.int().optional(),
  /** The name of the agent that opened it. */
  openedBy: z.string().optional(),
});
export type TerminalInfo = z.infer<typeof TerminalInfo>;

export const Columns = z.int().min(2).max(1000);
export const Rows = z.int().min(1).max(500);
export const TerminalInput = z.string().max(1_000_000);
const Color = z.string().regex(/^#[0-9a-f]{6}$/i);

/** What a window sends on a terminal's stream, as JSON. */
export const ViewerMessage = z.discriminatedUnion('type', [
  /** Numbered, so that what is sent again after a dropped connection is typed once. `isBinary` data is Latin-1. */
  z.object({ type: z.literal('input'), data: TerminalInput, sequence: z.int(), isBinary: z.boolean().optional() }),
  z.object({ type: z.literal('resize'), columns: Columns, rows: Rows }),
  /** For programs that ask whether the terminal is light or dark. */
  z.object({ type: z.literal('colors'), foreground: Color, background: Color }),
  /** It has parsed this many more bytes of output. */
  z.object({ type: z.literal('drawn'), bytes: z.int().min(0) }),
  /** It has parsed the last `screen`. */
  z.object({ type: z.literal('shown') }),
]);
export type ViewerMessage = z.infer<typeof ViewerMessage>;

/** What the server sends as JSON. Output travels in binary messages, in order with these. */
export type ScreenMessage =
  /** Replaces all that the window shows. */
  | { type: 'screen'; columns: number; rows: number; scrollback: number; data: string }
  | { type: 'size'; columns: number; rows: number }
  /** Input up to this number need not be sent again. */
  | { type: 'received'; sequence: number };
