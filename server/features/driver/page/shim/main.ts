/** Runs in the page's own world before its scripts, to see its timers, requests and handlers. It changes none of them. */
import { followListeners } from './listeners.ts';
import { followRequests } from './requests.ts';
import { SIGNAL, signal } from './signals.ts';
import { followTimers, noteInput } from './timers.ts';
import { noteCause, renewWatch, settle, watch } from './work.ts';
import { listen, wrap } from './wrap.ts';

const CAUSES = ['pointerdown', 'pointerup', 'pointerover', 'keydown', 'beforeinput', 'change', 'drop'];

followTimers();
followRequests();
followListeners();
for (const type of CAUSES) listen(window, type, (event) => event.isTrusted && noteCause());
// The answer to a dialog is input too, however long it took and whatever opened the dialog.
for (const dialog of ['alert', 'confirm', 'prompt'] as const) {
  wrap(window, dialog, (proceed) => {
    const answer = proceed();
    renewWatch();
    return answer;
  });
}
listen(document, 'readystatechange', noteCause);
listen(window, SIGNAL.watch, () => {
  noteInput();
  watch();
});
listen(window, SIGNAL.settle, (event) => {
  event.preventDefault();
  void settle((event as CustomEvent<number>).detail).then((pending) => signal(SIGNAL.settled, pending.join('\n')));
});
