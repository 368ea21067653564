import { readFile, stat } from 'node:fs/promises';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import * as z from 'zod';
import { isSecretPath } from '../../../core/index.ts';
import type { ProjectDetails } from '../../../protocol/processes/run.ts';
import type { Projects } from '../../project/index.ts';

const MAX_MANIFEST_BYTES = 5 * 1024 * 1024;

/** Like npm, this passes over entries of the wrong type, such as a list of comments among the scripts. */
const Strings = z
  .record(z.string(), z.unknown())
  .catch({})
  .transform((entries) =>
    Object.fromEntries(
      Object.entries(entries).filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
    ),
  );
const Text = z.string().catch('');
export const Globs = z.array(z.string());
const Manifest = z.object({
  name: Text,
  main: Text,
  packageManager: Text,
  scripts: Strings,
  dependencies: Strings,
  devDependencies: Strings,
  workspaces: z.union([Globs, z.object({ packages: Globs }).transform(({ packages }) => packages)]).catch([]),
});
export type Manifest = z.infer<typeof Manifest>;

/** Where JSON goes wrong, without quoting it. */
function describeJsonError(text: string): string {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return 'it is not valid JSON';
  const lines = text.slice(0, first.offset).split('\n');
  const fault = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return `${fault} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** Reads the files that say what a project is, and collects why some could not be read. */
export class ProjectFiles {
  readonly problems: ProjectDetails['problems'] = [];
  readonly root: string;

  constructor(
    private readonly projects: Projects,
    private readonly projectId: string,
  ) {
    this.root = projects.get(projectId).path;
  }

  /** The first of these paths that exists. */
  async find(...paths: string[]): Promise<string | undefined> {
    for (const path of paths) if (await stat(`${this.root}/${path}`).catch(() => undefined)) return path;
    return undefined;
  }

  /** A file's text, without its byte-order mark. */
  async read(given: string): Promise<string | undefined> {
    try {
      const { absolute, path } = await this.projects.resolve(this.projectId, given);
      const stats = await stat(absolute);
      if (!stats.isFile() || isSecretPath(path)) return undefined;
      if (stats.size > MAX_MANIFEST_BYTES) return this.report(given, 'it is larger than 5 MB');
      return new TextDecoder().decode(await readFile(absolute));
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      return code === 'ENOENT' || code === 'ENOTDIR' ? undefined : this.report(given, message.replace(/\.$/, ''));
    }
  }

  async manifest(folder: string): Promise<Manifest | undefined> {
    const path = folder ? `${folder}/package.json` : 'package.json';
    const text = await this.read(path);
    if (text === undefined) return undefined;
    if (text.includes('\0')) return this.report(path, 'it is not saved as UTF-8, which npm needs');
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      return this.report(path, describeJsonError(text.slice(0, 100_000)));
    }
    return Manifest.safeParse(value).data ?? this.report(path, 'it must hold an object');
  }

  report(path: string, reason: string): undefined {
    this.problems.push({ path, message: `${path} cannot be read: ${reason}.` });
  }
}
