import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import packageJson from '../../../package.json' with { type: 'json' };
import { type Core, newId } from '../../core/index.ts';
import type { TemplateId } from '../../protocol/processes/run.ts';
import { ToolError } from '../../protocol/result.ts';
import { Job, OutputLog } from '../process/index.ts';

export const TEMPLATES: Record<TemplateId, { title: string; description: string; hasDependencies: boolean }> = {
  static: {
    title: 'Static site',
    description: 'Plain HTML. Nothing to install.',
    hasDependencies: false,
  },
  'vite-react': { title: 'Vite + React', description: 'A single-page app in TypeScript.', hasDependencies: true },
  next: { title: 'Next.js', description: 'The App Router, in TypeScript.', hasDependencies: true },
  plugin: { title: 'Berth plugin', description: 'A web app in a workbench tab.', hasDependencies: false },
};

const FAILURE_LINES = 8;

/** The name of a folder, as npm allows it for a package. */
export function packageNameOf(folder: string): string {
  const plain = basename(folder).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return (
    plain
      .replace(/[^a-z0-9]+/g, '-')
      .slice(0, 200)
      .replace(/^-|-$/g, '') || 'app'
  );
}

/** The templates for new projects, and the copies of them that are kept with their dependencies installed. */
export class Templates {
  private readonly warming = new Map<TemplateId, Promise<void>>();

  constructor(private readonly core: Core) {}

  stateOf(template: TemplateId): 'ready' | 'preparing' | 'none' {
    if (this.warming.has(template)) return 'preparing';
    return existsSync(this.warmFolder(template)) ? 'ready' : 'none';
  }

  /** Fills an empty folder, or leaves it as it was, so that it can be tried again. */
  async create(template: TemplateId, folder: string): Promise<void> {
    const isNew = (await mkdir(folder, { recursive: true })) !== undefined;
    const present = new Set(await readdir(folder));
    try {
      await this.fill(template, folder);
    } catch (error) {
      const made = isNew ? [''] : (await readdir(folder)).filter((name) => !present.has(name));
      for (const name of made) await rm(join(folder, name), { recursive: true, force: true });
      throw error;
    }
  }

  /** A prewarmed copy is moved there if there is one, and another is made behind it. */
  private async fill(template: TemplateId, folder: string): Promise<void> {
    if (this.stateOf(template) === 'ready') {
      // Entries move one by one, since a shell may be standing in the folder. Across file systems they are copied.
      const claimed = `${this.warmFolder(template)}.${newId('taken')}`;
      await rename(this.warmFolder(template), claimed);
      for (const name of await readdir(claimed)) {
        const [from, to] = [join(claimed, name), join(folder, name)];
        await rename(from, to).catch(() => cp(from, to, { recursive: true, force: false, verbatimSymlinks: true }));
      }
      this.prewarm(template).catch((error) => this.core.log.warn({ err: error }, 'a template could not be prewarmed'));
    } else await this.copy(template, folder);
    const named = ['package.json', 'package-lock.json', 'plugin.json'];
    for (const file of named.map((name) => join(folder, name)).filter(existsSync)) {
      const text = await readFile(file, 'utf8');
      await writeFile(file, text.replaceAll('"berth-template"', `"${packageNameOf(folder)}"`));
    }
  }

  /** Installs a copy of the template in the data folder. */
  prewarm(template: TemplateId, signal?: AbortSignal): Promise<void> {
    if (!TEMPLATES[template].hasDependencies || this.stateOf(template) === 'ready') return Promise.resolve();
    const work =
      this.warming.get(template) ?? this.install(template, signal).finally(() => this.warming.delete(template));
    this.warming.set(template, work);
    return work;
  }

  async discard(template: TemplateId): Promise<void> {
    await this.warming.get(template)?.catch(() => {});
    await this.clear(template);
  }

  private warmFolder(template: TemplateId): string {
    return join(this.core.paths.home, 'templates', template, packageJson.version);
  }

  /** Also removes what an older Berth or an interrupted install left. */
  private clear(template: TemplateId): Promise<void> {
    return rm(join(this.warmFolder(template), '..'), { recursive: true, force: true });
  }

  private async copy(template: TemplateId, folder: string): Promise<void> {
    await cp(join(this.core.paths.install, 'templates', template), folder, { recursive: true, force: false });
    // npm leaves files named .gitignore out of a package.
    if (TEMPLATES[template].hasDependencies) await rename(join(folder, 'gitignore'), join(folder, '.gitignore'));
  }

  private async install(template: TemplateId, signal: AbortSignal | undefined): Promise<void> {
    await this.clear(template);
    const cwd = `${this.warmFolder(template)}.partial`;
    await this.copy(template, cwd);
    signal?.throwIfAborted();
    const log = new OutputLog();
    const { children } = this.core;
    const job = new Job(
      children,
      { command: 'npm install --no-audit --no-fund', cwd, env: children.environment(), isServer: true },
      log,
    );
    signal?.addEventListener('abort', () => void job.end());
    const { exitCode } = await job.exited;
    if (exitCode === 0) return rename(cwd, this.warmFolder(template));
    await this.clear(template);
    throw new ToolError('TOOL_FAILED', `npm install failed:\n${log.tail(FAILURE_LINES).join('\n')}`);
  }
}
