import type { Attached, Conversation, StopReason } from '../../../protocol/agents/agents.ts';
import type { Placement } from '../review/placed.ts';

export interface Message {
  messageId: string;
  text: string;
  attached: Attached[];
  /** It was sent while the turn waited for an answer, so it goes before the others. */
  isAnswer?: boolean | undefined;
}

/** What must be known of a turn to take it up again after a crash. */
export interface TurnState {
  /** A message that has left the queue and is not known to be in the transcript, with the number that it gets there. */
  arriving?: { message: Message; seq?: number } | undefined;
  /** Its user entry. */
  seq: number;
  startedAt: number;
  /** Set while it waits for the answer to a question. */
  askedAt?: number | undefined;
  resumes: number;
  tokens: number;
  checkpointId?: string | undefined;
  /** The files as they were at its question. It is set until what others did in the wait has been noted. */
  restCheckpointId?: string | undefined;
  /** It made a call that is not a read. */
  hasActed?: boolean | undefined;
  /** It did something, such as run a command, that may have changed any file. */
  mayHaveChangedFiles: boolean;
  /** Files and folders that its tools created, moved or deleted. */
  claimedPaths: string[];
  placements?: Placement[] | undefined;
}

/** What stands in for the entries before `fromSeq`, once they are compacted. */
export interface Memory {
  summary: string;
  fromSeq: number;
  /** The latest request, if it lies before `fromSeq`. */
  requestSeq?: number | undefined;
  answers: string[];
}

/** How to start an ACP agent. Its environment may hold keys, so that is in the key store. */
export interface AcpLaunch {
  preset?: string | undefined;
  command?: string | undefined;
  args: string[];
  hasEnv: boolean;
  sessionId?: string | undefined;
  /** The session knows the entries up to this one. */
  heardSeq?: number | undefined;
}

/** A conversation as the server keeps it. */
export interface ConversationRecord
  extends Omit<Conversation, 'state' | 'isRunning' | 'isAsking' | 'waitsFor' | 'queue'> {
  launch?: AcpLaunch | undefined;
  allowedTools?: string[] | undefined;
  stepLimit?: number | undefined;
  /** Tools that the model asked for beyond those it started with. */
  loadedTools: string[];
  queue: Message[];
  turn?: TurnState | undefined;
  lastStop?: StopReason | undefined;
  /** The question that the next message answers. */
  question?: string | undefined;
  /** Files that the user has undone, of which the agent is yet to hear. */
  undone?: string[] | undefined;
  memory?: Memory | undefined;
}

export function isAsking({ turn }: ConversationRecord): boolean {
  return turn?.askedAt !== undefined;
}
