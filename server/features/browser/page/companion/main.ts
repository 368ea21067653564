import { before } from '../dom.ts';
import { paste, watchClipboard } from './clipboard.ts';
import { choose, watchControls } from './controls.ts';
import { find } from './find.ts';
import { watchPointer } from './pointer.ts';
import { lastSubject } from './report.ts';

Object.assign(globalThis, { berth: { subject: lastSubject, choose, paste, find } });
watchPointer();
watchControls();
watchClipboard();

// A blinking caret would send two frames a second for ever. An animation holds it still without touching the DOM.
let stillCaret: Animation | undefined;
const holdCaretStill = (): void => {
  if (!stillCaret)
    stillCaret = document.documentElement?.animate({ caretAnimation: ['manual', 'manual'] }, { fill: 'forwards' });
};
before('focusin', holdCaretStill);
holdCaretStill();
