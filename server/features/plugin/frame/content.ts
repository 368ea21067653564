import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import mime from 'mime';
import { ToolError } from '../../../protocol/result.ts';
import { fetchFile, type PluginFile } from '../files/dev-server.ts';
import { innerPath, quoted } from '../files/limits.ts';
import bridgeSource from '../page/main.ts?script';
import type { Installed } from '../plugins.ts';
import { frameHeaders } from './policy.ts';

const attribute = (json: unknown): string => encodeURIComponent(JSON.stringify(json));

/**
 * A dev server writes addresses from its own root, as `/src/main.ts`. This points the page's at `base`, and the
 * import map does the same for those in its modules.
 */
function rebase(html: string, root: string, base: string): { head: string; html: string } {
  return {
    head: `<script type="importmap">${JSON.stringify({ imports: { [root]: base, [base]: base } })}</script>`,
    html: html.replace(/(\s(?:src|href)=["']?)(\/(?!\/)[^"'\s>]*)/g, (whole, start: string, address: string) =>
      address.startsWith(root) ? start + base + address.slice(root.length) : whole,
    ),
  };
}

/** Serves a plugin's files to one of its tabs. Only the entry may run scripts: all else keeps the inert default policy. */
export class PluginContent {
  constructor(
    private readonly plugin: Installed,
    private readonly folder: string | null,
  ) {}

  async serve(request: IncomingMessage, response: ServerResponse, base: string, path: string): Promise<void> {
    const { manifest, approved } = this.plugin;
    const { type, bytes } = await this.read(request, base, innerPath(path));
    if (path !== manifest.entry) return void response.setHeader('content-type', type).end(bytes);
    response.setHeaders(frameHeaders(request.headers.host + base, approved.capabilities.includes('network')));
    response
      .setHeader('content-type', 'text/html; charset=utf-8')
      .end(this.page(new TextDecoder().decode(bytes), base));
  }

  /** The bridge comes before all of the plugin's markup, so that it runs first. */
  private page(text: string, base: string): string {
    const { source, approved } = this.plugin;
    const { head, html } = this.folder ? { head: '', html: text } : rebase(text, new URL(source).pathname, base);
    return `<!doctype html><script data-approved="${attribute(approved)}">${bridgeSource}</script>${head}${html}`;
  }

  private async read({ url = '', headers }: IncomingMessage, base: string, path: string): Promise<PluginFile> {
    if (!this.folder) return fetchFile(new URL(this.plugin.source), url.slice(base.length), headers.accept);
    const bytes = await readFile(join(this.folder, path)).catch(() => {
      throw new ToolError('NOT_FOUND', `The plugin has no file ${quoted(path)}.`);
    });
    return { type: mime.getType(path) ?? 'application/octet-stream', bytes };
  }
}
