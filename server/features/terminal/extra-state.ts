import type { IFunctionIdentifier, Terminal } from '@xterm/headless';

const CSI = '\x1b[';
/** The cursor's blinking and visibility, and the encodings of mouse reports. */
const TRACKED_MODES = new Set([12, 25, 1006, 1016]);

/** The state that full-screen programs rely on and that xterm's serializer leaves out. */
export class ExtraState {
  /** For each piece of state, the sequence that last set it. */
  private readonly settings = new Map<string, string>();

  constructor(private readonly terminal: Terminal) {
    const { parser } = terminal;
    // Each handler returns false, so that xterm's own runs too.
    const onCsi = (id: IFunctionIdentifier, note: (values: number[]) => void): unknown =>
      parser.registerCsiHandler(id, (values) => {
        note(values.flat());
        return false;
      });
    const onEscape = (id: IFunctionIdentifier, note: () => void): unknown =>
      parser.registerEscHandler(id, () => {
        note();
        return false;
      });
    for (const final of ['h', 'l']) {
      onCsi({ prefix: '?', final }, (modes) => {
        for (const mode of modes)
          if (TRACKED_MODES.has(mode)) this.settings.set(`mode ${mode}`, `${CSI}?${mode}${final}`);
      });
    }
    onCsi({ intermediates: ' ', final: 'q' }, ([style = 0]) => this.settings.set('cursor', `${CSI}${style} q`));
    onCsi({ final: 'r' }, (rows) => this.settings.set('region', `${CSI}${rows.join(';')}r`));
    for (const final of ['0', 'B'])
      onEscape({ intermediates: '(', final }, () => this.settings.set('charset', `\x1b(${final}`));
    onEscape({ final: '7' }, () => this.settings.set('saved', `${this.cursorPosition()}\x1b7`));
    onEscape({ final: 'c' }, () => this.settings.clear());
    onCsi({ intermediates: '!', final: 'p' }, () => {
      for (const key of ['region', 'charset', 'saved', 'mode 25']) this.settings.delete(key);
    });
    terminal.onResize(() => this.settings.delete('region'));
    terminal.buffer.onBufferChange(() => {
      for (const key of ['region', 'saved']) this.settings.delete(key);
    });
  }

  /** What to write after the serialized screen. */
  serialize(): string {
    const settings = [...this.settings.values()].join('');
    const movesCursor = this.settings.has('region') || this.settings.has('saved');
    // A cursor just past the last column cannot be addressed, and the serialized text has already left it there.
    const isPastEnd = this.terminal.buffer.active.cursorX >= this.terminal.cols;
    return isPastEnd && !movesCursor ? settings : settings + this.cursorPosition();
  }

  private cursorPosition(): string {
    const { cursorX, cursorY } = this.terminal.buffer.active;
    return `${CSI}${cursorY + 1};${cursorX + 1}H`;
  }
}
