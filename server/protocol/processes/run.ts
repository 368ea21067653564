import * as z from 'zod';

export const PackageManager = z.enum(['npm', 'pnpm', 'yarn', 'bun']);
export type PackageManager = z.infer<typeof PackageManager>;

export const RunConfiguration = z.object({
  name: z.string(),
  command: z.string(),
  /** Relative to the project. */
  folder: z.string(),
  env: z.record(z.string(), z.string()),
  /** Saved by the user, or detected: a dev server, or any other script. */
  source: z.enum(['saved', 'server', 'script']),
  /** What a package script runs. */
  script: z.string().optional(),
  /** The command that installs what it needs, while some of that is missing. */
  install: z.string().optional(),
});
export type RunConfiguration = z.infer<typeof RunConfiguration>;

export const ProjectDetails = z.object({
  name: z.string(),
  packageManager: PackageManager.nullable(),
  frameworks: z.array(z.string()),
  scripts: z.record(z.string(), z.string()),
  /** A monorepo's packages. */
  packages: z.array(z.object({ name: z.string(), folder: z.string(), frameworks: z.array(z.string()) })),
  /** Why a manifest could not be read. */
  problems: z.array(z.object({ path: z.string(), message: z.string() })),
  configurations: z.array(RunConfiguration),
  /** The configuration that Run starts. */
  defaultName: z.string().nullable(),
  /** The one marked as default, or else a detected server. Any other may be a deployment, and is never started unasked. */
  serverName: z.string().nullable(),
});
export type ProjectDetails = z.infer<typeof ProjectDetails>;

export const TemplateId = z.enum(['static', 'vite-react', 'next', 'plugin']);
export type TemplateId = z.infer<typeof TemplateId>;
