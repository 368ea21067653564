import { WebLinksAddon } from '@xterm/addon-web-links';
import type { IBufferCellPosition, ILink, Terminal } from '@xterm/xterm';
import { call } from '@/_client/index.ts';
import { runCommand } from '@/_shell/index.ts';
import { isMac } from '@/_ui/index.ts';
import { findFileReferences } from './file-references.ts';

/** Where relative paths in the output start from. */
export interface LinkBase {
  projectId: string | null;
  folder: string;
}

const LOCAL_HOST = /^(localhost|.+\.localhost|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1?\])$/;
const MAX_WRAPPED_ROWS = 5;
const MAX_REFERENCES = 50;

/** Localhost means the server, which only a Berth tab can reach from anywhere. */
function openUrl(address: string): void {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return;
  if (LOCAL_HOST.test(url.hostname)) void runCommand('browser.open', { url: url.href });
  else open(url, '_blank', 'noopener,noreferrer');
}

/** The text of the wrapped line that holds a row, and the cell of each of its UTF-16 units. */
function readLine(terminal: Terminal, row: number): { text: string; cells: IBufferCellPosition[] } {
  const buffer = terminal.buffer.active;
  let first = row;
  while (first > row - MAX_WRAPPED_ROWS && buffer.getLine(first)?.isWrapped) first--;
  let text = '';
  const cells: IBufferCellPosition[] = [];
  for (let y = first; y <= row || (y < row + MAX_WRAPPED_ROWS && buffer.getLine(y)?.isWrapped); y++) {
    for (let x = 0; x < terminal.cols; x++) {
      const cell = buffer.getLine(y)?.getCell(x);
      if (cell?.getWidth()) text += cell.getChars() || ' ';
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return { text, cells };
}

/** Makes URLs, and the paths of files that exist in the project, open on Ctrl+click or ⌘-click. */
export function addLinks(terminal: Terminal, baseOf: () => LinkBase): void {
  const wantsLink = (event: MouseEvent): boolean =>
    (isMac ? event.metaKey : event.ctrlKey) || matchMedia('(pointer: coarse)').matches;
  const tip = {
    hover: (_: MouseEvent, target: string) =>
      terminal.element?.setAttribute('title', `${isMac ? '⌘' : 'Ctrl'}+click to open ${target}`),
    leave: () => terminal.element?.removeAttribute('title'),
  };
  const activate = (event: MouseEvent, address: string): unknown => wantsLink(event) && openUrl(address);
  terminal.options.linkHandler = { activate, ...tip };
  terminal.loadAddon(new WebLinksAddon(activate, tip));

  const fileLinks = async (row: number): Promise<ILink[]> => {
    const { projectId, folder } = baseOf();
    const { text, cells } = readLine(terminal, row);
    const references = findFileReferences(text).slice(0, MAX_REFERENCES);
    if (!projectId || references.length === 0) return [];
    const { paths } = await call('project_locate', {
      projectId,
      folder,
      candidates: references.map(({ path }) => path),
    });
    return references.flatMap(({ index, length, line, column }, position) => {
      const [path, start, end] = [paths[position], cells[index], cells[index + length - 1]];
      if (!path || !start || !end) return [];
      const show = (event: MouseEvent): unknown =>
        wantsLink(event) && runCommand('editor.open', { path, line, column });
      return { text: path, range: { start, end }, activate: show, ...tip };
    });
  };
  terminal.registerLinkProvider({
    provideLinks: (lineNumber, give) => void fileLinks(lineNumber - 1).then(give, () => give(undefined)),
  });
}
