import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Manifest } from '../../../protocol/access/plugin.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import { innerPath, quoted } from './limits.ts';

export const MANIFEST = 'plugin.json';

function invalid(problem: string): ToolError {
  return new ToolError('VALIDATION_ERROR', `${MANIFEST} is not valid. ${problem}`);
}

export function parseManifest(bytes: Uint8Array): Manifest {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw invalid(`It must be JSON in UTF-8: ${messageOf(error)}`);
  }
  const { data, error } = Manifest.safeParse(json);
  if (error) {
    const issues = error.issues.slice(0, 5);
    throw invalid(issues.map(({ path, message }) => `${path.join('.') || 'The file'}: ${message}`).join('; '));
  }
  if (data.namespaces.includes('cdp') && !data.capabilities.includes('control-browser'))
    throw invalid('The cdp namespace needs the control-browser capability. Ask for both.');
  return { ...data, entry: innerPath(data.entry) };
}

export async function checkHasManifest(folder: string, source = folder): Promise<void> {
  if (!(await stat(join(folder, MANIFEST)).catch(() => undefined))?.isFile())
    throw new ToolError('VALIDATION_ERROR', `${source} has no ${MANIFEST} at its root, so it is not a plugin.`);
}

/** The manifest of a folder that holds these files. */
export async function readManifest(folder: string, files: string[]): Promise<Manifest> {
  const manifest = parseManifest(await readFile(join(folder, MANIFEST)));
  if (files.includes(manifest.entry)) return manifest;
  throw invalid(`Its entry, ${quoted(manifest.entry)}, is not among the plugin's files.`);
}
