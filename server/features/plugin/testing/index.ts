import { once } from 'node:events';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header, type HeaderData } from 'tar';
import { WebSocket } from 'ws';
import type { BridgeMessage, Manifest } from '../../../protocol/access/plugin.ts';
import { contentOf, type ToolResult } from '../../../protocol/result.ts';
import { defer, scratchFolder, type TestBerth } from '../../../testing/index.ts';

export type Entry = HeaderData & { body?: string | Buffer };

export function pluginFiles(manifest: Partial<Manifest>, files: Record<string, string> = {}): Record<string, string> {
  const whole = { id: 'sample', name: 'Sample', version: '1.0.0', entry: 'index.html', ...manifest };
  return { 'plugin.json': JSON.stringify(whole), 'index.html': '<h1>Sample</h1>', ...files };
}

/** Installs a plugin, and approves all that it asks for. */
export async function addPlugin(
  berth: TestBerth,
  manifest: Partial<Manifest>,
  files?: Record<string, string>,
): Promise<string> {
  const { pluginId } = await berth.call('plugin_install', { source: scratchFolder(pluginFiles(manifest, files)) });
  await berth.call('plugin_approve', { pluginId, all: true });
  return pluginId;
}

/** A tar of exactly these entries, which a packer would refuse or mend. */
export function tarOf(entries: Entry[]): Buffer {
  const blocks = entries.flatMap(({ body = '', ...data }) => {
    const bytes = Buffer.from(body);
    const header = Buffer.alloc(512);
    new Header({ type: 'File', mode: 0o644, size: bytes.length, ...data }).encode(header);
    return [header, bytes, Buffer.alloc((512 - (bytes.length % 512)) % 512)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export function archiveFile(bytes: Buffer): string {
  return join(scratchFolder({ 'plugin.tgz': bytes }), 'plugin.tgz');
}

export function archiveOf(manifest: Partial<Manifest>, more: Entry[] = []): string {
  const own = Object.entries(pluginFiles(manifest)).map(([path, body]) => ({ path: `./${path}`, body }));
  return archiveFile(gzipSync(tarOf([{ path: './', type: 'Directory' }, ...own, ...more]), { level: 1 }));
}

export interface TestTab {
  /** The address of the plugin's entry. */
  url: string;
  socket: WebSocket;
  heard: BridgeMessage[];
  attempt(method: string, params?: object, extra?: object): Promise<ToolResult>;
  call(method: string, params?: object): Promise<unknown>;
}

/** A plugin's channel, used with no page in between: what is refused here is refused by the server. */
export async function attach(berth: TestBerth, pluginId: string, spaceId: string): Promise<TestTab> {
  const { ticket, path } = await berth.call('plugin_attach', { pluginId, spaceId });
  const socket = new WebSocket(`${berth.instance.url}/api/stream/${ticket}`);
  defer(() => socket.terminate());
  await once(socket, 'open');
  const heard: BridgeMessage[] = [];
  const waiting = new Map<number, (result: ToolResult) => void>();
  socket.on('message', (data) => {
    const message: BridgeMessage = JSON.parse(String(data));
    heard.push(message);
    if ('result' in message) waiting.get(message.id)?.(message.result);
  });
  const attempt: TestTab['attempt'] = (method, params, extra) =>
    new Promise((resolve) => {
      waiting.set(waiting.size + 1, resolve);
      socket.send(JSON.stringify({ id: waiting.size, method, params, ...extra }));
    });
  const call: TestTab['call'] = async (method, params) => contentOf(await attempt(method, params));
  return { url: berth.instance.url + path, socket, heard, attempt, call };
}
