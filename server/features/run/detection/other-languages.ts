import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import type { RunConfiguration } from '../../../protocol/run.ts';
import { quoteForShell } from '../../../protocol/shell.ts';
import type { Detected } from './node.ts';
import type { ProjectFiles } from './project-files.ts';

const Named = z.object({ name: z.string() }).optional().catch(undefined);
const TomlManifest = z.object({ package: Named, project: Named });
const PYTHON_ENTRIES = ['manage.py', 'app.py', 'main.py', 'server.py', 'app/main.py', 'src/main.py'];
const CREATE_VENV = 'python3 -m venv .venv && . .venv/bin/activate && pip install -r requirements.txt';

function server(name: string, command: string, install?: string): RunConfiguration {
  return { name, command, folder: '', env: {}, source: 'server', install };
}

async function nameIn(files: ProjectFiles, path: string): Promise<string | undefined> {
  try {
    const manifest = TomlManifest.parse(parseToml((await files.read(path)) ?? ''));
    return (manifest.package ?? manifest.project)?.name;
  } catch {
    return files.report(path, 'it is not valid TOML');
  }
}

async function pythonOf(files: ProjectFiles): Promise<string> {
  if (await files.find('uv.lock')) return 'uv run python';
  if (await files.find('poetry.lock')) return 'poetry run python';
  return (await files.find('.venv/bin/python', 'venv/bin/python')) ?? 'python3';
}

/** The framework that an entry file uses, and Python's arguments for running it. */
function pythonStart(entry: string, source: string): { framework?: string; args: string } {
  const module = entry.replace(/\.py$/, '').replaceAll('/', '.');
  const [, app, framework] = /^(\w+) *(?::[^=\n]+)?= *(Flask|FastAPI)\(/m.exec(source) ?? [];
  if (entry === 'manage.py') return { framework: 'Django', args: `${entry} runserver \${PORT:-8000}` };
  if (!framework || source.includes('__main__')) return { framework, args: entry };
  if (framework === 'Flask')
    return { framework, args: `-m flask --app ${module}:${app} run --reload --port \${PORT:-5000}` };
  return { framework, args: `-m uvicorn ${module}:${app} --reload --port \${PORT:-8000}` };
}

export async function detectPython(files: ProjectFiles): Promise<Detected> {
  const entry = await files.find(...PYTHON_ENTRIES);
  if (!entry && !(await files.find('pyproject.toml', 'requirements.txt'))) return {};
  const name = await nameIn(files, 'pyproject.toml');
  if (!entry) return { name, frameworks: ['Python'] };
  const python = await pythonOf(files);
  const { framework, args } = pythonStart(entry, (await files.read(entry)) ?? '');
  const hasEnvironment = python !== 'python3' || process.env.VIRTUAL_ENV || process.env.CONDA_PREFIX;
  const install = !hasEnvironment && (await files.read('requirements.txt'))?.trim() ? CREATE_VENV : undefined;
  const configurations = [server(entry, `${python} ${args}`, install)];
  return { name, frameworks: framework ? [framework, 'Python'] : ['Python'], configurations };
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
