import { join } from 'node:path';
import type * as TypeScript from 'typescript';

/** TypeScript 6 changed these defaults. With its own, a sound project of an earlier version is full of errors. */
const DEFAULTS_BEFORE_6: TypeScript.CompilerOptions = {
  strict: false,
  types: ['*'],
  noUncheckedSideEffectImports: false,
  libReplacement: true,
};

/** The major version of the project's own TypeScript, if it has one. */
export function installedMajor(ts: typeof TypeScript, folder: string): number | undefined {
  const manifest = ts.findConfigFile(folder, ts.sys.fileExists, join('node_modules', 'typescript', 'package.json'));
  return manifest ? Number.parseInt(ts.readConfigFile(manifest, ts.sys.readFile).config?.version, 10) : undefined;
}

/** Gives a project that has an earlier TypeScript that version's defaults, wherever its tsconfig is silent. */
export function keepOlderDefaults(ts: typeof TypeScript, project: TypeScript.server.Project): void {
  const setOptions = project.setCompilerOptions.bind(project);
  project.setCompilerOptions = (options): void => {
    if (options && (installedMajor(ts, project.getCurrentDirectory()) ?? 6) < 6) {
      // In place, since the object also carries its tsconfig in a field that a copy would lose.
      for (const [name, value] of Object.entries(DEFAULTS_BEFORE_6)) options[name] ??= value;
    }
    setOptions(options);
  };
}
