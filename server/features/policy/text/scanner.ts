import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Mutex } from 'async-mutex';
import { LRUCache } from 'lru-cache';
import type { TextRule } from '../../../protocol/models/policies.ts';
import { ToolError } from '../../../protocol/result.ts';
import { DETECTORS, findAll, type Span } from './detectors.ts';

const PATTERN_LIMIT_MS = 2000;
const WORKER_IDLE_MS = 60_000;
const CACHED_CHARACTERS = 4_000_000;
/** After this much text the event loop gets a turn. */
const SLICE_CHARACTERS = 200_000;

/** Finds what a text rule is about. A conversation is sent again with each step, so findings are remembered. */
export class Scanner {
  private readonly known = new LRUCache<string, Span[]>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (_, key) => key.length + 100,
    ttl: 600_000,
  });
  private readonly turn = new Mutex();
  private worker: Worker | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly workerScript: string) {}

  /** The findings in each text. */
  async scan(rule: TextRule, texts: readonly string[]): Promise<Span[][]> {
    const prefix = JSON.stringify(rule);
    const spans = new Map(texts.map((text) => [text, this.known.get(prefix + text)]));
    const fresh = [...spans].flatMap(([text, found]) => (found ? [] : [text]));
    const found =
      rule.kind === 'pattern'
        ? await this.runPattern(new RegExp(rule.pattern, rule.ignoreCase ? 'gmi' : 'gm'), fresh)
        : await this.runBuiltIn(rule.kind, fresh);
    for (const [index, text] of fresh.entries()) {
      spans.set(text, found[index]);
      this.known.set(prefix + text, found[index]);
    }
    return texts.map((text) => spans.get(text) ?? []);
  }

  close(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }

  private async runBuiltIn(kind: keyof typeof DETECTORS, texts: string[]): Promise<Span[][]> {
    const found: Span[][] = [];
    let scanned = 0;
    for (const text of texts) {
      found.push(findAll(DETECTORS[kind], text));
      scanned += text.length;
      if (scanned < SLICE_CHARACTERS) continue;
      scanned = 0;
      await nextTurn();
    }
    return found;
  }

  private runPattern(pattern: RegExp, texts: string[]): Promise<Span[][]> {
    return this.turn.runExclusive(async () => {
      if (texts.length === 0) return [];
      clearTimeout(this.idleTimer);
      try {
        if (!this.worker) {
          this.worker = new Worker(this.workerScript);
          await once(this.worker, 'online');
        }
        this.worker.postMessage({ pattern, texts });
        return (await once(this.worker, 'message', { signal: AbortSignal.timeout(PATTERN_LIMIT_MS) }))[0];
      } catch (cause) {
        this.close();
        throw new ToolError(
          'PERMISSION_DENIED',
          `The policy pattern /${pattern.source}/ did not finish in ${PATTERN_LIMIT_MS} ms, so nothing was sent. Simplify it in Settings.`,
          { cause },
        );
      } finally {
        this.idleTimer = setTimeout(() => this.close(), WORKER_IDLE_MS).unref();
      }
    });
  }
}
