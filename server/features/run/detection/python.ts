import { readdir } from 'node:fs/promises';
import { virtualEnvironmentOf } from '../../project/index.ts';
import type { Detected } from './node.ts';
import { nameIn, server } from './other-languages.ts';
import type { ProjectFiles } from './project-files.ts';

const ENTRIES = ['manage.py', 'app.py', 'main.py', 'server.py', 'app/main.py', 'src/main.py'];
/** Before 3.13, Python does not keep an environment out of git by itself. */
const CREATE_VENV = "python3 -m venv .venv && echo '*' > .venv/.gitignore && . .venv/bin/activate";
const PIP_INSTALL = '-m pip install -r requirements.txt';
/** A requirement by name, not a file. One with a marker, after a semicolon, may be meant for another system. */
const REQUIREMENT = /^([a-z\d][\w.-]*)(?<!\.(?:whl|gz|zip))(?![\w.+:/-])[^;\n]*$/gim;

function normalised(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '_');
}

async function lacksPackages(requirements: string, packageFolders: string[]): Promise<boolean> {
  const entries = (await Promise.all(packageFolders.map((folder) => readdir(folder).catch(() => [])))).flat();
  const installed = new Set(entries.map((entry) => normalised(/^([^-]+).*\.(dist|egg)-info$/.exec(entry)?.[1] ?? '')));
  return [...requirements.matchAll(REQUIREMENT)].some(([, name = '']) => !installed.has(normalised(name)));
}

/** How to call Python, and how to install what it lacks. uv does that by itself. */
async function pythonOf(files: ProjectFiles): Promise<{ python: string; install?: string | undefined }> {
  if (await files.find('uv.lock')) return { python: 'uv run python' };
  if (await files.find('poetry.lock')) return { python: 'poetry run python' };
  const requirements = (await files.read('requirements.txt'))?.trim() ?? '';
  const environment = virtualEnvironmentOf(files.root);
  if (environment) {
    const python = `${environment.folder}/bin/python`;
    const isIncomplete = await lacksPackages(requirements, environment.packageFolders);
    return { python, install: isIncomplete ? `${python} ${PIP_INSTALL}` : undefined };
  }
  const needsOne = requirements && !process.env.VIRTUAL_ENV && !process.env.CONDA_PREFIX;
  return { python: 'python3', install: needsOne ? `${CREATE_VENV} && python3 ${PIP_INSTALL}` : undefined };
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
  const entry = await files.find(...ENTRIES);
  if (!entry && !(await files.find('pyproject.toml', 'requirements.txt'))) return {};
  const name = await nameIn(files, 'pyproject.toml');
  if (!entry) return { name, frameworks: ['Python'] };
  const { python, install } = await pythonOf(files);
  const { framework, args } = pythonStart(entry, (await files.read(entry)) ?? '');
  const configurations = [server(entry, `${python} ${args}`, install)];
  return { name, frameworks: framework ? [framework, 'Python'] : ['Python'], configurations };
}
