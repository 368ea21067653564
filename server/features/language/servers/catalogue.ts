import { realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, extname, isAbsolute, join, resolve } from 'node:path';
import which from 'which';
import * as z from 'zod';
import type { Core, Setting } from '../../../core/index.ts';
import { pathWithin, virtualEnvironmentOf } from '../../project/index.ts';

export interface ServerDefinition {
  id: string;
  name: string;
  command: string;
  args: string[];
  /** The protocol's language id for each file ending that it serves. */
  languages: Record<string, string>;
  /** Other files that bear on its answers. */
  configuration?: RegExp;
  runsProjectCode: boolean;
  isBuiltIn?: boolean;
  /** How to get it. */
  install?: string;
  initializationOptions?: unknown;
  /** What `workspace/configuration` is answered with, by section. */
  settings?: Record<string, unknown>;
  /** Settings that depend on what is installed in a project. The server starts afresh when `stamp` changes. */
  installedIn?(root: string): { settings: Record<string, unknown>; stamp: string };
}

export interface Launch {
  file: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  needsApproval: boolean;
}

const CustomServer = z.object({
  id: z.string().regex(/^[\w.-]+$/, 'An id is letters, digits, dots and dashes'),
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  languages: z.record(z.string().regex(/^\.[^./]+$/, 'A file ending starts with a dot'), z.string().min(1)),
  runsProjectCode: z.boolean().default(true),
  initializationOptions: z.json().optional(),
  settings: z.record(z.string(), z.json()).optional(),
});

const ON_PATH: ServerDefinition[] = [
  {
    id: 'pyright',
    name: 'Pyright',
    command: 'pyright-langserver',
    args: ['--stdio'],
    languages: { '.py': 'python', '.pyi': 'python' },
    configuration: /(^|\/)(pyrightconfig\.json|pyproject\.toml)$/,
    runsProjectCode: false,
    install: 'npm install -g pyright',
    installedIn(root) {
      const extraPaths = virtualEnvironmentOf(root)?.packageFolders ?? [];
      return {
        // Once it is given any settings, it looks in `src` only if told to.
        settings: { python: { analysis: { extraPaths, autoSearchPaths: true } } },
        stamp: extraPaths.map((folder) => `${folder} ${statSync(folder).mtimeMs}`).join(),
      };
    },
  },
  {
    id: 'gopls',
    name: 'gopls',
    command: 'gopls',
    args: [],
    languages: { '.go': 'go' },
    configuration: /(^|\/)go\.(mod|sum|work)$/,
    // It runs the go command, which fetches the toolchain that go.mod names and compiles cgo.
    runsProjectCode: true,
    install: 'go install golang.org/x/tools/gopls@latest',
    // What it pushes comes in two parts a second apart, and each file asked about would have it check them all again.
    initializationOptions: { pullDiagnostics: true },
  },
  {
    id: 'rust-analyzer',
    name: 'rust-analyzer',
    command: 'rust-analyzer',
    args: [],
    languages: { '.rs': 'rust' },
    configuration: /(^|\/)Cargo\.(toml|lock)$/,
    // Build scripts and procedural macros.
    runsProjectCode: true,
    install: 'rustup component add rust-analyzer',
    // Berth starts `cargo check` itself, so as to know when it has ended.
    initializationOptions: { checkOnSave: false },
    settings: { 'rust-analyzer': { checkOnSave: false } },
  },
];

function builtIn({ paths }: Core): ServerDefinition[] {
  const own = createRequire(join(paths.install, 'package.json')).resolve;
  const common = { command: process.execPath, runsProjectCode: false, isBuiltIn: true };
  return [
    {
      ...common,
      id: 'typescript',
      name: 'TypeScript',
      args: [own('typescript-language-server/lib/cli.mjs'), '--stdio'],
      languages: {
        ...{ '.ts': 'typescript', '.mts': 'typescript', '.cts': 'typescript', '.tsx': 'typescriptreact' },
        ...{ '.js': 'javascript', '.mjs': 'javascript', '.cjs': 'javascript', '.jsx': 'javascriptreact' },
        '.vue': 'vue',
      },
      configuration: /(^|\/)([jt]sconfig[^/]*|package)\.json$/,
      // Berth's own compiler, which loads no plugin from the project, and never runs npm to fetch types.
      initializationOptions: {
        disableAutomaticTypingAcquisition: true,
        plugins: [{ name: 'berth', location: join(paths.install, 'dist', 'tsserver'), languages: ['vue'] }],
        tsserver: { path: own('typescript/lib/tsserver.js'), useSyntaxServer: 'never' },
      },
    },
    {
      ...common,
      id: 'web',
      name: 'JSON, CSS and HTML',
      args: [paths.entry('web-languages')],
      languages: {
        ...{ '.json': 'json', '.jsonc': 'jsonc', '.webmanifest': 'json', '.html': 'html', '.htm': 'html' },
        ...{ '.css': 'css', '.scss': 'scss', '.less': 'less' },
      },
    },
  ];
}

/** The language servers that Berth knows: the user's own first, then those built in and those looked for on PATH. */
export class Catalogue {
  readonly custom: Setting<z.infer<typeof CustomServer>[]>;
  private known: ServerDefinition[] | undefined;

  constructor(private readonly core: Core) {
    this.custom = core.settings.define('language.servers', {
      title: 'Your own language servers',
      description:
        'Each has an id, a command, its args, and languages, as in {".lua": "lua"}. They come before the built-in ones.',
      schema: z.array(CustomServer).max(50),
      default: [],
    });
    this.custom.changed.on(() => {
      this.known = undefined;
    });
  }

  all(): ServerDefinition[] {
    if (this.known) return this.known;
    const custom = this.custom.get().map((each) => ({ ...each, name: each.id }));
    const others = [...builtIn(this.core), ...ON_PATH].filter(({ id }) => !custom.some((each) => each.id === id));
    this.known = [...custom, ...others];
    return this.known;
  }

  forPath(path: string): ServerDefinition | undefined {
    const ending = extname(path).toLowerCase();
    return this.all().find(({ languages }) => Object.hasOwn(languages, ending));
  }

  /** How to start a server in the folder `root`, or undefined if it is not installed. A program in the project is its code. */
  launchOf({ command, args, runsProjectCode, isBuiltIn }: ServerDefinition, root: string): Launch | undefined {
    const env = this.core.children.environment();
    const isOutside = (path: string): boolean => isAbsolute(path) && pathWithin(root, path) === undefined;
    const folders = (env.PATH ?? '').split(delimiter);
    const trusted = folders.filter(isOutside);
    const places = /[\\/]/.test(command) ? [''] : [...trusted, ...folders];
    const file = places
      .map((folder) => which.sync(resolve(root, folder, command), { nothrow: true, pathExt: '.exe' }))
      .find(Boolean);
    if (!file) return undefined;
    const needsApproval = !isBuiltIn && (runsProjectCode || !isOutside(file) || !isOutside(realpathSync(file)));
    // Pyright, for one, runs whichever `python` it finds.
    return { file, args, needsApproval, env: needsApproval ? env : { ...env, PATH: trusted.join(delimiter) } };
  }
}
