import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Core } from '../../../core/index.ts';
import type { Manifest } from '../../../protocol/access/plugin.ts';
import { ToolError } from '../../../protocol/result.ts';
import { absolutePath } from '../../project/index.ts';
import { unpack } from './archive.ts';
import { devServerBase, fetchFile } from './dev-server.ts';
import { copyFolder } from './folder.ts';
import { MANIFEST, parseManifest, readManifest } from './manifest.ts';

const BUNDLED = 'berth:';

export interface Fetched {
  manifest: Manifest;
  source: string;
  isServedLive: boolean;
}

const bundledFolder = (core: Core, name = ''): string => join(core.paths.install, 'dist', 'plugins', name);

/** The plugins that come with Berth. */
export async function listBundled(core: Core): Promise<(Manifest & { source: string })[]> {
  return Promise.all(
    (await readdir(bundledFolder(core))).map(async (name) => ({
      ...parseManifest(await readFile(join(bundledFolder(core, name), MANIFEST))),
      source: BUNDLED + name,
    })),
  );
}

/** Checks a plugin and, unless a dev server serves it, puts its files in `folder`. */
export async function fetchPlugin(core: Core, given: string, folder: string, signal: AbortSignal): Promise<Fetched> {
  if (/^https?:\/\//i.test(given)) {
    const base = devServerBase(given, core.endpoints.url);
    const manifest = parseManifest((await fetchFile(base, MANIFEST, 'application/json')).bytes);
    await fetchFile(base, manifest.entry);
    return { manifest, source: base.href, isServedLive: true };
  }
  const isBundled = given.startsWith(BUNDLED);
  const path = isBundled ? bundledFolder(core, given.slice(BUNDLED.length)) : absolutePath(given);
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory() && !stats?.isFile())
    throw new ToolError('NOT_FOUND', `There is no folder or archive at ${given}. Give one, or a dev server's address.`);
  const files = await (stats.isFile() ? unpack : copyFolder)(path, folder, signal);
  return { manifest: await readManifest(folder, files), source: isBundled ? given : path, isServedLive: false };
}
