import { type Core, isReadOnly } from '../../../core/index.ts';
import type { Turn } from './turn.ts';

/** Closes the calls that a stop or a crash left without a result. One that may have had an effect is `unknown`. */
export async function closeOpenCalls({ registry }: Core, turn: Turn, cause: string): Promise<void> {
  for (const entry of await turn.transcript.from(turn.state.seq)) {
    if (entry.kind !== 'tool' || (entry.status !== 'pending' && entry.status !== 'running')) continue;
    const tool = registry.find(entry.name);
    if (entry.status === 'pending' || (tool && isReadOnly(tool))) {
      await turn.endCall(entry, 'failed', `${cause} before this was done.`);
    } else {
      const advice = 'Its outcome is unknown: it may have taken effect, wholly or in part. Check before repeating it.';
      const soFar = entry.workers ? `\n\n${entry.text}` : '';
      await turn.endCall(entry, 'unknown', `${cause} while this was running. ${advice}${soFar}`);
    }
  }
}
