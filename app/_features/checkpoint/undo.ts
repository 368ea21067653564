import { call } from '@/_client/index.ts';
import { toast, tryTo } from '@/_ui/index.ts';

/** Says what was done, with a button that restores those files from the checkpoint taken before. */
export function offerUndo(done: string, checkpointId: string, paths: string[]): void {
  const run = (): unknown => tryTo('undo that', call('checkpoint_restore', { checkpointId, paths }));
  toast(done, { action: { label: 'Undo', run }, durationMs: 15_000 });
}
