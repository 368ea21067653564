import type { ScreenMessage, ViewerMessage } from '@protocol/processes/terminal.ts';
import type { IDisposable, IFunctionIdentifier, Terminal } from '@xterm/xterm';
import { call, useConnection } from '@/_client/index.ts';
import { addClipboard } from './emulator/clipboard.ts';
import type { Emulator } from './emulator/use-emulator.ts';
import { ReconnectingStream } from './reconnecting-stream.ts';

type Input = Extract<ViewerMessage, { type: 'input' }>;

const RESET = '\x1bc';
const ACKNOWLEDGE_BYTES = 32 * 1024;
/** A long paste goes in pieces of whole characters. */
const INPUT_PIECE = /[\s\S]{1,16384}/gu;
/** Device attributes, status reports and mode requests. */
const QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
];

/** The server's copy of the screen answers programs' queries. If windows did too, each answer would be typed again. */
function leaveQueriesUnanswered({ parser }: Terminal): IDisposable[] {
  return [
    ...QUERIES.map((query) => parser.registerCsiHandler(query, () => true)),
    ...[4, 10, 11, 12].map((code) => parser.registerOscHandler(code, (data) => data.includes('?'))),
    parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true),
  ];
}

/** Keeps an xterm the same as a terminal's screen on the server, and types into it exactly once. */
export class TerminalLink {
  private readonly terminal: Terminal;
  private readonly stream: ReconnectingStream;
  private readonly listeners: IDisposable[];
  private unreceived: Input[] = [];
  private sequence = 0;
  private drawnBytes = 0;
  private epoch: string | undefined;
  /** The size that this window last asked for. */
  private wanted = '';

  constructor(
    terminalId: string,
    private readonly emulator: Emulator,
    onFailure: (message: string | undefined) => void,
  ) {
    const viewerId = Math.random().toString(36).slice(2);
    this.terminal = emulator.terminal;
    addClipboard(this.terminal);
    this.listeners = [
      ...leaveQueriesUnanswered(this.terminal),
      this.terminal.onData((data) => this.type(data, false)),
      this.terminal.onBinary((data) => this.type(data, true)),
    ];
    this.stream = new ReconnectingStream({
      ticket: () => call('terminal_attach', { terminalId, viewerId }),
      onOpen: () => this.resume(),
      onMessage: (data) => (typeof data === 'string' ? this.apply(JSON.parse(data)) : this.draw(new Uint8Array(data))),
      onFailure,
    });
  }

  /**
   * Asks for the size that fits this window, if that has changed. With `isInUse` it also takes the size back from
   * another window.
   */
  fit(isInUse = false): void {
    const size = this.terminal.element?.clientWidth ? this.emulator.fit.proposeDimensions() : undefined;
    if (!size?.cols || !size.rows) return;
    const [columns, rows] = [Math.min(1000, size.cols), Math.min(500, size.rows)];
    const isOthers = columns !== this.terminal.cols || rows !== this.terminal.rows;
    if (this.wanted === `${columns} ${rows}` && !(isInUse && isOthers)) return;
    this.wanted = `${columns} ${rows}`;
    this.send({ type: 'resize', columns, rows });
  }

  sendColors(): void {
    const { foreground, background } = this.terminal.options.theme ?? {};
    if (foreground && background) this.send({ type: 'colors', foreground, background });
  }

  close(): void {
    this.stream.close();
    for (const listener of this.listeners) listener.dispose();
  }

  private send(message: ViewerMessage): void {
    this.stream.send(JSON.stringify(message));
  }

  private resume(): void {
    const { epoch } = useConnection.getState();
    // Keys that were meant for a program of the server's last run must not reach a new shell.
    if (this.epoch && this.epoch !== epoch) this.unreceived = [];
    this.epoch = epoch;
    this.wanted = '';
    this.fit();
    this.sendColors();
    for (const input of this.unreceived) this.send(input);
  }

  private type(text: string, isBinary: boolean): void {
    if (this.wanted !== `${this.terminal.cols} ${this.terminal.rows}`) this.fit(true);
    for (const [data] of text.matchAll(INPUT_PIECE)) {
      const input: Input = { type: 'input', data, isBinary, sequence: ++this.sequence };
      this.unreceived.push(input);
      this.send(input);
    }
  }

  private draw(bytes: Uint8Array): void {
    this.terminal.write(bytes, () => {
      this.drawnBytes += bytes.length;
      if (this.drawnBytes < ACKNOWLEDGE_BYTES) return;
      this.send({ type: 'drawn', bytes: this.drawnBytes });
      this.drawnBytes = 0;
    });
  }

  private apply(message: ScreenMessage): void {
    if (message.type === 'received') {
      this.unreceived = this.unreceived.filter(({ sequence }) => sequence > message.sequence);
      return;
    }
    // Writes are parsed later, and the size must change at this very point among them.
    this.terminal.write(message.type === 'screen' ? RESET : '\0', () => {
      if (message.type === 'screen') this.terminal.options.scrollback = message.scrollback;
      this.terminal.resize(message.columns, message.rows);
    });
    if (message.type === 'screen') this.terminal.write(`\x1b[?25h${message.data}`, () => this.send({ type: 'shown' }));
  }
}
