import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { type Core, isSecretPath } from '../../core/index.ts';
import { messageOf, ToolError } from '../../protocol/result.ts';
import type { Editor } from '../editor/index.ts';
import { type Projects, pathWithin } from '../project/index.ts';
import type { SkillFile } from './skill-file.ts';

export interface Skill extends SkillFile {
  source: 'project' | 'user';
  /** Its folder as it is shown: relative for a project's skill, else absolute. */
  path: string;
  /** Its folder, through links. */
  folder: string;
}

export interface Problem {
  path: string;
  problem: string;
}

const SHARED_FOLDERS = ['.agents/skills', '.claude/skills'];
const MAX_SKILLS_IN_FOLDER = 500;
const MAX_FILE_BYTES = 256 * 1024;
const MAX_LISTED_FILES = 100;

/** The skills on disk. They are looked for at each use, so an edit counts at once. */
export class Library {
  private readonly parsed = new LRUCache<string, SkillFile>({
    maxSize: 8_000_000,
    sizeCalculation: ({ body }) => body.length + 2000,
  });

  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
    private readonly editor: Editor,
  ) {}

  get ownFolder(): string {
    return join(this.core.paths.home, 'skills');
  }

  /** Of two with one name, the project's comes before the user's. */
  async scan(projectId: string | undefined): Promise<{ skills: Skill[]; problems: Problem[] }> {
    const usersFolders = [this.ownFolder, ...SHARED_FOLDERS.map((folder) => join(homedir(), folder))];
    const found = await Promise.all([
      ...(projectId ? SHARED_FOLDERS.map((folder) => this.scanFolder(folder, projectId)) : []),
      ...usersFolders.map((folder) => this.scanFolder(folder, undefined)),
    ]);
    const skills = new Map<string, Skill>();
    const problems: Problem[] = [];
    for (const each of found.flat()) {
      if ('problem' in each) problems.push(each);
      else if (!skills.has(each.name)) skills.set(each.name, each);
    }
    return { skills: [...skills.values()], problems };
  }

  /** The other files in its folder, two levels deep. */
  async filesOf({ folder }: Skill): Promise<string[]> {
    const list = async (path: string, depth: number): Promise<string[]> => {
      const entries = await readdir(join(folder, path), { withFileTypes: true }).catch(() => []);
      const shown = entries.filter(({ name }) => !name.startsWith('.') && name !== 'node_modules');
      const nested = shown.slice(0, MAX_LISTED_FILES).map((entry) => {
        if (!entry.isDirectory()) return [path + entry.name];
        return depth > 0 ? list(`${path}${entry.name}/`, depth - 1) : [];
      });
      return (await Promise.all(nested)).flat();
    };
    return (await list('', 2)).filter((path) => path !== 'SKILL.md').slice(0, MAX_LISTED_FILES);
  }

  /** A text file in a skill's folder. No link leads out of it, or to a secret. */
  async read(folder: string, file: string): Promise<string> {
    const absolute = await realpath(join(folder, file)).catch(() => undefined);
    const inner = pathWithin(folder, absolute ?? join(folder, file));
    if (inner === undefined || isSecretPath(`${basename(folder)}/${inner}`))
      throw new ToolError('PERMISSION_DENIED', `${file} is outside the skill's folder, or holds secrets.`);
    const stats = absolute ? await stat(absolute) : undefined;
    if (!absolute || !stats?.isFile()) throw new ToolError('NOT_FOUND', `The skill has no file ${file}.`);
    if (stats.size > MAX_FILE_BYTES) throw new ToolError('LIMIT_EXCEEDED', `${file} is over 256 KB. Split it.`);
    const text = await this.editor.decode(await readFile(absolute));
    if (text === undefined) throw new ToolError('VALIDATION_ERROR', `${file} is not text.`);
    return text;
  }

  private async scanFolder(parent: string, projectId: string | undefined): Promise<(Skill | Problem)[]> {
    const root = projectId ? this.projects.get(projectId).path : '';
    const names = (await readdir(join(root, parent)).catch(() => [])).sort();
    const found = await Promise.all(
      names.slice(0, MAX_SKILLS_IN_FOLDER).map((name) => {
        const path = `${parent}/${name}`;
        return this.open(root, path, projectId).catch((error: unknown) => [{ path, problem: messageOf(error) }]);
      }),
    );
    const problem = `Only its first ${MAX_SKILLS_IN_FOLDER} folders are read.`;
    return [...found.flat(), ...(names.length > MAX_SKILLS_IN_FOLDER ? [{ path: parent, problem }] : [])];
  }

  private async open(root: string, path: string, projectId: string | undefined): Promise<Skill[]> {
    const stats = await stat(join(root, path, 'SKILL.md')).catch(() => undefined);
    if (!stats) return [];
    const folder = projectId ? (await this.projects.resolve(projectId, path)).absolute : await realpath(path);
    const key = `${root} ${path} ${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    const file =
      this.parsed.get(key) ??
      (await import('./skill-file.ts')).parseSkill(await this.read(folder, 'SKILL.md'), basename(path));
    this.parsed.set(key, file);
    return [{ ...file, source: projectId ? 'project' : 'user', path, folder }];
  }
}
