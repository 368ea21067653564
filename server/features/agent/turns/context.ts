import { setTimeout as delay } from 'node:timers/promises';
import type { Dispose, Logger } from '../../../core/index.ts';
import { clip } from '../limits.ts';

export interface ContextRequest {
  agentId: string;
  projectId: string;
  /** The user's message. */
  text: string;
  signal: AbortSignal;
}

/** Something that an agent is told with each message, such as the open file. */
export interface ContextSource {
  title: string;
  collect(request: ContextRequest): string | undefined | Promise<string | undefined>;
}

/** A source that is slower than this is left out, so that the turn starts at once. */
const PATIENCE_MS = 2000;
const MAX_SOURCE_CHARACTERS = 4000;

/** The state of the workbench. It travels with each message, so that the prompt's prefix stays the same. */
export class Context {
  private readonly sources = new Set<ContextSource>();

  constructor(private readonly log: Logger) {}

  add(source: ContextSource): Dispose {
    this.sources.add(source);
    return () => this.sources.delete(source);
  }

  async collect(request: ContextRequest): Promise<string> {
    const tooLate = delay(PATIENCE_MS, undefined, { signal: request.signal, ref: false }).catch(() => undefined);
    const sectionOf = async ({ title, collect }: ContextSource): Promise<string | undefined> => {
      try {
        const text = (await Promise.race([collect(request), tooLate]))?.trim();
        return text && `${title}:\n${clip(text, MAX_SOURCE_CHARACTERS)}`;
      } catch (error) {
        this.log.warn({ err: error, title }, 'a context source failed');
        return undefined;
      }
    };
    return (await Promise.all([...this.sources].map(sectionOf))).filter(Boolean).join('\n\n');
  }
}
