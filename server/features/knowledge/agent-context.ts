import type { Setting } from '../../core/index.ts';
import type { Hit } from '../../protocol/agents/knowledge.ts';
import type { Agents, ContextSource } from '../agent/index.ts';
import type { Asking } from './open-index.ts';
import { bearsOn, termsOf } from './text/words.ts';

/** A turn waits this long for the embedding model or a first indexing, and then goes on with what there is. */
const PATIENCE_MS = 700;
const MAX_QUERY = 2000;

interface Retrieval {
  title: string;
  /** A conversation that may not call this tool is not shown its results either. */
  tool: string;
  isOn: Setting<boolean>;
  retrieve(request: Parameters<ContextSource['collect']>[0], asking: Asking): Promise<string | undefined>;
}

/** Looks something up for each message to an agent, unless it says as little as "go on". */
export function addRetrieval(agents: Agents, { title, tool, isOn, retrieve }: Retrieval): void {
  agents.addContext({
    title,
    async collect(request) {
      const text = request.text.slice(0, MAX_QUERY);
      if (!isOn.get() || termsOf(text).length < 2) return undefined;
      const { allowedTools } = await agents.conversations.get(request.agentId);
      if (allowedTools && !allowedTools.includes(tool)) return undefined;
      return retrieve({ ...request, text }, { signal: request.signal, patienceMs: PATIENCE_MS });
    },
  });
}

export function isWorthShowing(message: string, { foundBy, path, heading, text }: Hit): boolean {
  return foundBy.includes('meaning') || bearsOn(message, `${path} ${heading} ${text}`);
}
