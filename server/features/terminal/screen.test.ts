import { once } from 'node:events';
import { beforeAll, expect, test } from '@jest/globals';
import xterm from '@xterm/headless';
import fc from 'fast-check';
import WebSocket from 'ws';
import { defer, startBerth, type TestBerth, until } from '../../testing/index.ts';
import { SequenceJoiner } from './sequences.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

async function openTerminal(files = {}) {
  const { projectId } = await berth.openProject(files);
  const { terminalId } = await berth.call('terminal_create', { projectId, columns: 40, rows: 10 });
  const type = (data: string) => berth.call('terminal_write', { terminalId, data });
  const see = async (pattern: string) => (await berth.call('terminal_wait', { terminalId, pattern })).text;
  await type("PS1='> '; clear; echo rea''dy\r");
  await see('^ready');
  await see('^> ?$');
  return { terminalId, type, see };
}

/** A window that speaks the stream's protocol, and draws into an xterm of its own. */
async function watch(terminalId: string, { viewerId = String(Math.random()), isStuck = false } = {}) {
  const { ticket } = await berth.call('terminal_attach', { terminalId, viewerId });
  const socket = new WebSocket(`${berth.instance.url.replace('http', 'ws')}/api/stream/${ticket}`);
  defer(() => socket.terminate());
  const screen = new xterm.Terminal({ cols: 40, rows: 10, scrollback: 5000, allowProposedApi: true });
  const send = (message: object) => socket.send(JSON.stringify(message));
  const window = {
    socket,
    screen,
    send,
    bytes: 0,
    lines: () =>
      Array.from({ length: screen.buffer.active.length }, (_, row) =>
        screen.buffer.active.getLine(row)!.translateToString().trimEnd(),
      ),
  };
  socket.on('message', (data: Buffer, isBinary) => {
    window.bytes += data.length;
    if (isStuck) return;
    if (isBinary) return screen.write(data, () => send({ type: 'drawn', bytes: data.length }));
    const message = JSON.parse(String(data));
    if (message.type === 'screen') screen.write(`\x1bc${message.data}`, () => send({ type: 'shown' }));
  });
  await once(socket, 'open');
  return window;
}

test('however output is cut, it is passed on whole and only between sequences', () => {
  const pieces = fc.array(
    fc.constantFrom('a', '日', '\r\n', '\x1b[38;2;1;2;3m', '\x1b[?1049h', '\x1b(0', '\x1b7', '\x1b]0;title\x07'),
  );
  fc.assert(
    fc.property(pieces, fc.integer({ min: 1, max: 9 }), (parts, size) => {
      const whole = parts.join('');
      const boundaries = parts
        .map((_, index) => parts.slice(0, index).join(''))
        .flatMap((start) => [start, `${start}\r`]);
      const joiner = new SequenceJoiner();
      let passed = '';
      for (let at = 0; at < whole.length; at += size) {
        passed += joiner.push(whole.slice(at, at + size));
        expect([...boundaries, whole]).toContain(passed);
      }
      expect(passed).toBe(whole);
    }),
    { seed: 1 },
  );
});

test('a window that joins a full-screen program goes on exactly as one that saw it all', async () => {
  const draw = String.raw`stty -echo; printf '\033[?1049h\033[?1h\033[2J\033[Htop\033[10;1Hstatus\033[2;9r\033[9;1H\033[41m日本 red'; read x; printf '\nscrolled\033[0m'; read x; printf '\033[r\033[?1049l'`;
  const { terminalId, type, see } = await openTerminal({ 'draw.sh': draw });
  const early = await watch(terminalId);
  await type('sh draw.sh\r');
  await see('red');
  const late = await watch(terminalId);
  await type('\r');
  await until(() => [early, late].every((each) => each.lines().includes('scrolled')));
  const cells = ({ screen }: typeof early) =>
    Array.from({ length: 400 }, (_, at) => screen.buffer.active.getLine(Math.floor(at / 40))!.getCell(at % 40)!).map(
      (cell) => `${cell.getChars() || ' '}${cell.getBgColor()}`,
    );
  expect(late.lines()).toEqual(['top', '', '', '', '', '', '', '日本 red', 'scrolled', 'status']);
  expect(cells(late)).toEqual(cells(early));
  expect(late.screen.modes).toEqual(early.screen.modes);
  await type('\r');
  await until(() => [early, late].every((each) => each.lines()[2] === '>'));
  expect(late.lines()).toEqual(early.lines());
});

test('windows that join while output streams lose and repeat nothing, in a trickle or a flood', async () => {
  const { terminalId, type } = await openTerminal();
  await type('for i in $(seq 0 9); do seq $((i*100+1)) $((i*100+100)); sleep 0.02; done\r');
  const windows = [await watch(terminalId), await watch(terminalId), await watch(terminalId)];
  const numbers = ({ lines }: (typeof windows)[0]) =>
    lines()
      .filter((line) => /^\d+$/.test(line))
      .map(Number);
  await until(() => windows.every((each) => numbers(each).at(-1) === 1000));
  for (const each of windows) expect(numbers(each)).toEqual(Array.from({ length: 1000 }, (_, index) => index + 1));

  await type('seq 200000\r');
  await until(() => windows.every((each) => numbers(each).at(-1) === 200_000 && numbers(each).length > 5000));
  for (const each of windows)
    expect(numbers(each).slice(-5000)).toEqual(Array.from({ length: 5000 }, (_, index) => index + 195_001));
});

test('a window that stops drawing neither holds up a flood nor is sent it, and Ctrl+C ends it', async () => {
  const { terminalId, type, see } = await openTerminal();
  const stuck = await watch(terminalId, { isStuck: true });
  await type('yes 0123456789012345678901234567890 | head -c 5000000; yes more\r');
  await see('^more$');
  await type('\x03');
  await see('^>$');
  expect(stuck.bytes).toBeLessThan(1_000_000);
});

test('input that is sent again after a drop is typed once', async () => {
  const { terminalId, see } = await openTerminal();
  const first = await watch(terminalId, { viewerId: 'same' });
  first.send({ type: 'input', data: 'echo ab', sequence: 1 });
  await see('echo ab');
  first.socket.terminate();
  const second = await watch(terminalId, { viewerId: 'same' });
  second.send({ type: 'input', data: 'echo ab', sequence: 1 });
  second.send({ type: 'input', data: 'c\r', sequence: 2 });
  expect(await see('^abc$')).toContain('> echo abc\nabc');
});

test("the server answers a program's queries, with the window's colours", async () => {
  const ask = String.raw`stty -echo; printf '\033]11;?\007\033[6n'; read -rd R answer; stty echo; echo "$answer" | tr -d '\033'`;
  const { terminalId, see } = await openTerminal({ 'ask.sh': ask });
  const { send } = await watch(terminalId);
  send({ type: 'colors', foreground: '#000000', background: '#fafbfc' });
  send({ type: 'input', data: 'bash ask.sh\r', sequence: 1 });
  expect(await see('rgb:')).toContain(']11;rgb:fafa/fbfb/fcfc\\[3;1');
});

test.each(['{', '{"type":"resize","columns":1e9,"rows":5}'])(
  'the message %s closes its stream, and the terminal goes on',
  async (message) => {
    const { terminalId, type, see } = await openTerminal();
    const { socket } = await watch(terminalId);
    socket.send(message);
    expect((await once(socket, 'close'))[0]).toBe(1007);
    await type('stty size\r');
    await see('^10 40$');
  },
);
