import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PackageManager, type ProjectDetails, type RunConfiguration } from '../../../protocol/processes/run.ts';
import { quoteForShell } from '../../../protocol/processes/shell.ts';
import type { Manifest, ProjectFiles } from './project-files.ts';
import { workspaceFolders } from './workspaces.ts';

export type Detected = Partial<Omit<ProjectDetails, 'problems' | 'defaultName' | 'serverName'>>;

const LOCK_FILES: Record<string, PackageManager> = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'yarn.lock': 'yarn',
  'package-lock.json': 'npm',
  'npm-shrinkwrap.json': 'npm',
};
/** The most telling first. */
const FRAMEWORKS: Record<string, string[]> = {
  'Next.js': ['next'],
  Remix: ['@remix-run/dev', '@remix-run/react', 'remix'],
  'React Router': ['@react-router/dev'],
  Astro: ['astro'],
  Nuxt: ['nuxt'],
  SvelteKit: ['@sveltejs/kit'],
  Angular: ['@angular/core'],
  Vite: ['vite'],
  React: ['react'],
  Vue: ['vue'],
  Svelte: ['svelte'],
};
/** In the order in which Run prefers them. */
const SERVER_SCRIPTS = ['dev', 'start', 'serve', 'develop'];

/** A folder and those above it, nearest first. */
function upwardFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upwardFrom(dirname(folder))];
}

/** A package of a monorepo that is opened alone has its lock file further up in the repository. */
function packageManagerOf(root: string, { packageManager }: Manifest): PackageManager {
  const declared = PackageManager.safeParse(packageManager.split('@')[0]).data;
  const above = upwardFrom(root);
  const folders = above.slice(
    0,
    Math.max(
      0,
      above.findIndex((folder) => existsSync(join(folder, '.git'))),
    ) + 1,
  );
  const locked = folders.flatMap((folder) =>
    Object.entries(LOCK_FILES).filter(([file]) => existsSync(join(folder, file))),
  );
  return declared ?? locked[0]?.[1] ?? 'npm';
}

function dependenciesOf({ dependencies, devDependencies }: Manifest): string[] {
  return Object.keys({ ...dependencies, ...devDependencies });
}

function frameworksOf(manifest: Manifest): string[] {
  const names = dependenciesOf(manifest);
  const found = Object.entries(FRAMEWORKS).filter(([, signs]) => signs.some((sign) => names.includes(sign)));
  return found.length > 0 ? found.map(([framework]) => framework) : ['Node'];
}

function lacksDependencies(folder: string, manifest: Manifest): boolean {
  const above = upwardFrom(folder);
  // Yarn's Plug'n'Play has no node_modules.
  if (above.some((each) => existsSync(join(each, '.pnp.cjs')))) return false;
  const stores = above.map((each) => join(each, 'node_modules')).filter(existsSync);
  return dependenciesOf(manifest).some((name) => !stores.some((store) => existsSync(join(store, name))));
}

function scriptsOf(
  manifest: Manifest,
  manager: PackageManager,
  folder: string,
  install: string | undefined,
): RunConfiguration[] {
  const names = Object.keys(manifest.scripts).filter((name) => !/^-|\p{Cc}/u.test(name));
  const servers = SERVER_SCRIPTS.filter((name) => names.includes(name));
  return [...new Set([...servers, ...names])].map((name) => ({
    name: folder ? `${folder}: ${name}` : name,
    command: `${manager} run ${quoteForShell(name)}`,
    folder,
    env: {},
    source: servers.includes(name) ? 'server' : 'script',
    script: manifest.scripts[name],
    install,
  }));
}

export async function detectNode(files: ProjectFiles): Promise<Detected> {
  const manifest = await files.manifest('');
  if (!manifest) return {};
  const packageManager = packageManagerOf(files.root, manifest);
  const members = [{ folder: '', manifest }];
  for (const folder of await workspaceFolders(files, manifest.workspaces)) {
    const member = await files.manifest(folder);
    if (member) members.push({ folder, manifest: member });
  }
  const isIncomplete = members.some((member) => lacksDependencies(join(files.root, member.folder), member.manifest));
  const install = isIncomplete ? `${packageManager} install` : undefined;
  const configurations = members.flatMap((member) =>
    scriptsOf(member.manifest, packageManager, member.folder, install),
  );
  // `npm start` runs this file too when there is no script.
  if (!configurations.some(({ source }) => source === 'server') && (await files.find('server.js'))) {
    configurations.unshift({
      name: 'server.js',
      command: 'node server.js',
      folder: '',
      env: {},
      source: 'server',
      install,
    });
  }
  const packages = members.slice(1).map(({ folder, manifest: member }) => ({
    name: member.name || folder,
    folder,
    frameworks: frameworksOf(member),
  }));
  return {
    name: manifest.name,
    packageManager,
    frameworks: frameworksOf(manifest),
    scripts: manifest.scripts,
    packages,
    configurations,
  };
}
