import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf, ToolError } from '../../../protocol/result.ts';

export type Format = 'pdf' | 'docx' | 'html' | 'text';
export type Extracted = { text: string } | { refusal: string };

const TIME_LIMIT_MS = 120_000;
const MEMORY_LIMIT_MB = 1024;

export function formatOf(name: string): Format {
  if (/\.pdf$/i.test(name)) return 'pdf';
  if (/\.docx$/i.test(name)) return 'docx';
  return /\.x?html?$/i.test(name) ? 'html' : 'text';
}

/** A document's text, read in a worker of its own so that no file can hang or exhaust anything else. */
export async function extract(script: string, name: string, bytes: Uint8Array, signal?: AbortSignal): Promise<string> {
  const worker = new Worker(script, {
    workerData: { format: formatOf(name), bytes, memoryLimit: MEMORY_LIMIT_MB * 1024 * 1024 },
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB },
    // The libraries print warnings, and the server's own output is for its user.
    stdout: true,
    stderr: true,
  });
  const tooLate = AbortSignal.timeout(TIME_LIMIT_MS);
  try {
    const [result]: Extracted[] = await once(worker, 'message', {
      signal: AbortSignal.any(signal ? [signal, tooLate] : [tooLate]),
    }).catch((error: unknown) => {
      signal?.throwIfAborted();
      const cause = tooLate.aborted ? `it took over ${TIME_LIMIT_MS / 1000} seconds` : messageOf(error);
      throw new ToolError('LIMIT_EXCEEDED', `${name} could not be read: ${cause}. Split it into smaller files.`);
    });
    if (result && 'text' in result) return result.text;
    throw new ToolError('VALIDATION_ERROR', `${name} ${result?.refusal}`);
  } finally {
    void worker.terminate();
  }
}
