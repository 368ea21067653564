import * as z from 'zod';
import { MODES } from '../caller.ts';

export const StopReason = z.enum([
  'end_turn',
  'question',
  'cancelled',
  'stalled',
  'max_steps',
  'max_tokens',
  'refusal',
  'error',
]);
export type StopReason = z.infer<typeof StopReason>;

export const PlanStep = z.object({
  text: z.string().max(500),
  status: z.enum(['pending', 'in_progress', 'completed']),
});
export type PlanStep = z.infer<typeof PlanStep>;

const Choice = z.object({ id: z.string(), name: z.string() });

/** What an ACP agent has told about itself. */
export const AcpState = z.object({
  name: z.string(),
  /** Whether its own shell and file tools are known to be off. */
  isGoverned: z.boolean(),
  /** Its modes, models and other pickers. */
  options: z.array(Choice.extend({ value: z.string(), choices: z.array(Choice) })),
  /** The ways to sign in, while it needs that. */
  signIn: z.array(Choice),
});
export type AcpState = z.infer<typeof AcpState>;

export const Conversation = z.object({
  agentId: z.string(),
  projectId: z.string(),
  parentId: z.string().nullable(),
  title: z.string(),
  /** The built-in agent's model; null for an ACP agent. */
  model: z.string().nullable(),
  acp: AcpState.nullable(),
  mode: z.enum(MODES),
  state: z.enum(['working', 'needsYou', 'done']),
  isRunning: z.boolean(),
  /** Its turn is open, but rests until the next message answers its question. */
  isAsking: z.boolean(),
  isUnread: z.boolean(),
  /** What it is doing that the transcript does not show, such as waiting to retry. */
  activity: z.string().nullable(),
  /** What it needs from the user, while it needs them. */
  waitsFor: z.string().nullable(),
  plan: z.array(PlanStep),
  context: z.object({ usedTokens: z.number(), sizeTokens: z.number().nullable() }),
  queue: z.array(z.object({ messageId: z.string(), text: z.string() })),
  updatedAt: z.number(),
});
export type Conversation = z.infer<typeof Conversation>;

export const Attachment = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('file'), path: z.string().max(4096) }),
  z.object({ kind: z.literal('tab'), tabId: z.string().max(200), label: z.string().max(4096).optional() }),
  z.object({ kind: z.literal('terminal'), terminalId: z.string().max(200), label: z.string().max(4096).optional() }),
  z.object({ kind: z.literal('problems') }),
  z.object({ kind: z.literal('text'), label: z.string().max(4096), text: z.string() }),
  /** An image or a text file, in base64. */
  z.object({ kind: z.literal('upload'), label: z.string().max(4096), data: z.base64() }),
]);
export type Attachment = z.infer<typeof Attachment>;

/** An attachment as it was when the message was sent. */
export const Attached = z.object({
  label: z.string(),
  text: z.string().optional(),
  imageId: z.number().optional(),
  /** The user called for it by a slash command, so it is to be followed. */
  isInstruction: z.boolean().optional(),
});
export type Attached = z.infer<typeof Attached>;

export const TurnFile = z.object({
  path: z.string(),
  change: z.enum(['added', 'modified', 'deleted']),
  /** `unclear`: it changed while a command ran, so someone else may have done it. `mixed`: some of it did. */
  author: z.enum(['agent', 'mixed', 'unclear']),
  verdict: z.enum(['open', 'kept', 'undone']),
  /** One of the agent's own tools created, moved or deleted it. */
  isClaimed: z.boolean().optional(),
});
export type TurnFile = z.infer<typeof TurnFile>;

/** One step of a plan that was handed to workers. */
export const WorkerStep = z.object({
  id: z.string(),
  /** The steps whose results it needs. */
  after: z.array(z.string()),
  task: z.string(),
  model: z.string(),
  status: z.enum(['waiting', 'running', 'done', 'failed', 'skipped', 'stopped']),
  /** What it waits for, or why it did not finish. */
  note: z.string(),
  /** Its conversation, once it has begun. */
  agentId: z.string().optional(),
});
export type WorkerStep = z.infer<typeof WorkerStep>;

/** What ties a part of a reply to its step, and what its provider needs to get it back. */
const Replay = z.object({ step: z.number(), model: z.string(), metadata: z.unknown().optional() });

const entry = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ kind: z.literal(kind), seq: z.number(), at: z.number(), text: z.string(), ...shape });

export const Entry = z.discriminatedUnion('kind', [
  entry('user', { attached: z.array(Attached), context: z.string(), inAnswerTo: z.string().optional() }),
  entry('assistant', { replay: Replay.optional() }),
  entry('reasoning', { replay: Replay.optional() }),
  /** `text` is its result. */
  entry('tool', {
    callId: z.string(),
    name: z.string(),
    input: z.record(z.string(), z.unknown()),
    status: z.enum(['pending', 'running', 'done', 'failed', 'unknown']),
    diff: z.string().optional(),
    workers: z.array(WorkerStep).optional(),
    imageIds: z.array(z.number()).optional(),
    durationMs: z.number().optional(),
    replay: Replay.optional(),
  }),
  entry('question', { options: z.array(z.string()) }),
  entry('notice', { tone: z.enum(['info', 'warning', 'danger']), detail: z.string().optional() }),
  /** Ends the turn that began at `turnSeq`. */
  entry('turn', {
    turnSeq: z.number(),
    stopReason: StopReason,
    durationMs: z.number(),
    tokens: z.number(),
    files: z.array(TurnFile),
    checkpoints: z.object({ before: z.string(), after: z.string() }).optional(),
  }),
]);
export type Entry = z.infer<typeof Entry>;
export type EntryOf<Kind extends Entry['kind']> = Extract<Entry, { kind: Kind }>;

export type TranscriptEvent =
  | { type: 'entry'; entry: Entry }
  /** The entry's text from `offset` on is `text`, so hearing it twice does no harm. */
  | { type: 'text'; seq: number; offset: number; text: string }
  | { type: 'removed'; seq: number };
