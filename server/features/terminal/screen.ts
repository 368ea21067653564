import { SerializeAddon } from '@xterm/addon-serialize';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/headless';
import { Emitter } from '../../core/index.ts';
import { ExtraState } from './extra-state.ts';
import { SequenceJoiner } from './sequences.ts';

export interface Size {
  columns: number;
  rows: number;
}

const ALTERNATE_SCREEN = '\x1b[?1049h';
const OSC_COLORS = { 10: 'foreground', 11: 'background' } as const;

/** A terminal's screen and scrollback, emulated on the server. Windows show copies of it. */
export class Screen {
  /** Fires with output as soon as the screen shows it, so a `snapshot` and the later events add up exactly. */
  readonly output = new Emitter<string>();
  readonly resized = new Emitter<Size>();
  /** What goes to the program: keys, and the answers to its queries, which only this copy gives. */
  readonly input = new Emitter<string>();
  colors = { foreground: '#e6e6e6', background: '#111111' };
  /** Characters that are written but not yet parsed. */
  backlog = 0;
  private readonly terminal: Terminal;
  private readonly serializer = new SerializeAddon();
  private readonly extras: ExtraState;
  private readonly joiner = new SequenceJoiner();

  constructor(
    { columns, rows }: Size,
    readonly scrollback: number,
  ) {
    this.terminal = new Terminal({ cols: columns, rows, scrollback, allowProposedApi: true, logLevel: 'off' });
    this.terminal.loadAddon(this.serializer);
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.unicode.activeVersion = '11';
    this.extras = new ExtraState(this.terminal);
    this.terminal.onData((data) => this.input.emit(data));
    for (const [code, name] of Object.entries(OSC_COLORS)) {
      this.terminal.parser.registerOscHandler(Number(code), (data) => {
        const channels = this.colors[name].slice(1).replace(/../g, '$&$&/').slice(0, -1);
        if (data === '?') this.input.emit(`\x1b]${code};rgb:${channels}\x1b\\`);
        return true;
      });
    }
  }

  get size(): Size {
    return { columns: this.terminal.cols, rows: this.terminal.rows };
  }

  write(chunk: string): void {
    const text = this.joiner.push(chunk);
    if (!text) return;
    this.backlog += text.length;
    this.terminal.write(text, () => {
      this.backlog -= text.length;
      this.output.emit(text);
    });
  }

  /** Sends keys through xterm, which then parses their echo at once and not on a timer. */
  type(data: string): void {
    this.terminal.input(data, true);
  }

  /** Resolves when all that was written is on the screen. */
  settled(): Promise<void> {
    return this.backlog === 0 ? Promise.resolve() : new Promise((done) => this.terminal.write('', done));
  }

  resize(size: Size): void {
    if (size.columns === this.terminal.cols && size.rows === this.terminal.rows) return;
    this.terminal.resize(size.columns, size.rows);
    this.resized.emit(size);
  }

  /** The sequences that bring a fresh terminal of this size to the same state, with so many lines of scrollback. */
  snapshot(scrollback = this.scrollback): string {
    // The serializer leaves the present colours set, and then writes the alternate screen as if they were not.
    const screen = this.serializer.serialize({ scrollback }).replace(ALTERNATE_SCREEN, `\x1b[0m${ALTERNATE_SCREEN}`);
    return screen + this.extras.serialize();
  }

  /** The shell's own lines, with colours but no modes, for a new shell to continue under. */
  history(): string {
    const { normal } = this.terminal.buffer;
    let end = normal.length - 1;
    while (end >= 0 && !normal.getLine(end)?.translateToString(true)) end--;
    if (end < 0) return '';
    return this.serializer.serialize({ range: { start: 0, end }, excludeAltBuffer: true, excludeModes: true });
  }

  /** The screen as text, after so many lines of scrollback. A line that wrapped is one line. */
  lines(scrollback = 0): string[] {
    const buffer = this.terminal.buffer.active;
    const lines: string[] = [];
    for (let row = Math.max(0, buffer.baseY - scrollback); row < buffer.length; row++) {
      const line = buffer.getLine(row);
      lines.push((line?.isWrapped ? (lines.pop() ?? '') : '') + (line?.translateToString(true) ?? ''));
    }
    return lines.map((line) => line.trimEnd());
  }

  dispose(): void {
    this.terminal.dispose();
  }
}
