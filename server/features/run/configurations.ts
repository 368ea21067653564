import { Channel, type Database } from '../../core/index.ts';
import type { ProjectDetails, RunConfiguration } from '../../protocol/processes/run.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Projects } from '../project/index.ts';

type Saved = Pick<RunConfiguration, 'name' | 'command' | 'folder' | 'env'> & { isDefault: boolean };

const MAX_NAMES_SHOWN = 20;

/** The ways to run a project: those that the user saved, and those that its files suggest. */
export class Configurations {
  /** An event in a project's scope says that its saved configurations changed. */
  readonly changes = new Channel<string>();

  constructor(
    private readonly db: Database,
    private readonly projects: Projects,
  ) {}

  async inspect(projectId: string): Promise<ProjectDetails> {
    const { detect } = await import('./detection/detect.ts');
    const details = await detect(this.projects, projectId);
    const rows = await this.db.runConfiguration.findMany({ where: { projectId }, orderBy: { name: 'asc' } });
    const saved = rows.map(({ name, command, folder, env }): RunConfiguration => {
      const { script, install } =
        details.configurations.find((each) => each.command === command && each.folder === folder) ?? {};
      return { name, command, folder, env: JSON.parse(env), source: 'saved', script, install };
    });
    const detected = details.configurations.filter(({ name }) => !rows.some((row) => row.name === name));
    const server = details.configurations.find(({ source }) => source === 'server');
    const serverName = (rows.find((row) => row.isDefault) ?? server)?.name ?? null;
    const defaultName = serverName ?? rows[0]?.name ?? null;
    return { ...details, configurations: [...saved, ...detected], defaultName, serverName };
  }

  /** The configuration of that name, or the default. */
  async pick(projectId: string, name: string | undefined): Promise<RunConfiguration> {
    const { configurations, defaultName, problems } = await this.inspect(projectId);
    const found = configurations.find((each) => each.name === (name ?? defaultName));
    if (found) return found;
    if (problems[0]) throw new ToolError('VALIDATION_ERROR', `${problems[0].message} Fix it, then run again.`);
    const names = configurations.slice(0, MAX_NAMES_SHOWN).map((each) => each.name);
    const cause = name
      ? `There is no run configuration or script "${name}".`
      : 'This project has no dev or start script.';
    const remedy =
      names.length > 0 ? `Name one of these: ${names.join(', ')}.` : 'Add one, or save a run configuration.';
    throw new ToolError('NOT_FOUND', `${cause} ${remedy}`);
  }

  async save(projectId: string, { name, env, folder, ...rest }: Saved): Promise<void> {
    const data = {
      ...rest,
      folder: (await this.projects.resolveFolder(projectId, folder)).path,
      env: JSON.stringify(env),
    };
    const { runConfiguration } = this.db;
    await this.db.$transaction([
      ...(rest.isDefault ? [runConfiguration.updateMany({ where: { projectId }, data: { isDefault: false } })] : []),
      runConfiguration.upsert({
        where: { projectId_name: { projectId, name } },
        create: { projectId, name, ...data },
        update: data,
      }),
    ]);
    this.changes.emit(name, projectId);
  }

  async delete(projectId: string, name: string): Promise<void> {
    const { count } = await this.db.runConfiguration.deleteMany({ where: { projectId, name } });
    if (count === 0) throw new ToolError('NOT_FOUND', `There is no saved run configuration "${name}".`);
    this.changes.emit(name, projectId);
  }
}
