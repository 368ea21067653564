import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import type { RunConfiguration } from '../../../protocol/processes/run.ts';
import { quoteForShell } from '../../../protocol/processes/shell.ts';
import type { Detected } from './node.ts';
import type { ProjectFiles } from './project-files.ts';

const Named = z.object({ name: z.string() }).optional().catch(undefined);
const TomlManifest = z.object({ package: Named, project: Named });

export function server(name: string, command: string, install?: string): RunConfiguration {
  return { name, command, folder: '', env: {}, source: 'server', install };
}

export async function nameIn(files: ProjectFiles, path: string): Promise<string | undefined> {
  try {
    const manifest = TomlManifest.parse(parseToml((await files.read(path)) ?? ''));
    return (manifest.package ?? manifest.project)?.name;
  } catch {
    return files.report(path, 'it is not valid TOML');
  }
}

export async function detectGo(files: ProjectFiles): Promise<Detected> {
  const module = await files.read('go.mod');
  if (module === undefined) return {};
  const entries = await readdir(join(files.root, 'cmd'), { withFileTypes: true }).catch(() => []);
  const programs = entries.filter((entry) => entry.isDirectory()).map(({ name }) => `./cmd/${name}`);
  if (programs.length === 0 || (await files.find('main.go'))) programs.unshift('.');
  return {
    name: /^module\s+"?([^\s"]+)/m
      .exec(module)?.[1]
      ?.replace(/\/v\d+$/, '')
      .split('/')
      .at(-1),
    frameworks: ['Go'],
    configurations: programs.map((path) => server(`go run ${path}`, `go run ${quoteForShell(path)}`)),
  };
}

export async function detectRust(files: ProjectFiles): Promise<Detected> {
  if (!(await files.find('Cargo.toml'))) return {};
  return {
    name: await nameIn(files, 'Cargo.toml'),
    frameworks: ['Rust'],
    configurations: [server('cargo run', 'cargo run')],
  };
}

export async function detectStatic(files: ProjectFiles): Promise<Detected> {
  const index = await files.find('index.html', 'public/index.html', 'docs/index.html');
  if (!index && !(await readdir(files.root).catch(() => [])).some((name) => name.endsWith('.html'))) return {};
  const folder = index?.includes('/') ? ` ${index.split('/')[0]}` : '';
  return { frameworks: ['Static'], configurations: [server('static', `berth static${folder}`)] };
}
