// Runs the user's own patterns, on a thread that can be ended when one of them takes too long.
import { parentPort } from 'node:worker_threads';
import type { Span } from './detectors.ts';

parentPort?.on('message', ({ pattern, texts }: { pattern: RegExp; texts: string[] }) => {
  const spansIn = (text: string): Span[] =>
    [...text.matchAll(pattern)].flatMap(({ 0: found, index }): Span[] =>
      found ? [[index, index + found.length]] : [],
    );
  parentPort?.postMessage(texts.map(spansIn));
});
