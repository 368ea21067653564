import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { execa } from 'execa';
import type { CatalogueEntry, ProjectArguments } from '../../server/protocol/catalogue.ts';
import { filesUnder, type Step } from './step.ts';

/** tRPC is a dependency for the sake of the typed client. Bundled, it loads faster. */
const external = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies).filter(
  (name) => !name.startsWith('@trpc/'),
);

/** Makes `import source from './page/main.ts?script'` the bundled text of a script that runs inside a web page. */
const pageScripts: Plugin = {
  name: 'page-scripts',
  setup(builder) {
    builder.onResolve({ filter: /\?script$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace(/\?script$/, '')),
      namespace: 'page-script',
    }));
    builder.onLoad({ filter: /./, namespace: 'page-script' }, async ({ path }) => {
      const { outputFiles } = await build({
        entryPoints: [path],
        bundle: true,
        minify: true,
        format: 'iife',
        write: false,
      });
      return { contents: outputFiles[0]?.text ?? '', loader: 'text' };
    });
  },
};

/** Puppeteer makes a new logger for each protocol message, and under `DEBUG=*` would print cookies and passwords. */
const quietPuppeteer: Plugin = {
  name: 'quiet-puppeteer',
  setup(builder) {
    builder.onResolve({ filter: /^debug$/ }, ({ path, importer }) =>
      importer.includes('puppeteer-core') ? { path, namespace: 'quiet' } : undefined,
    );
    builder.onLoad({ filter: /./, namespace: 'quiet' }, () => ({ contents: 'export default () => () => {};' }));
  },
};

const common: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  external,
  logLevel: 'warning',
  mainFields: ['module', 'main'],
};

/** An ES module for Node, in which bundled CommonJS libraries still find what they expect. */
export const nodeModule: BuildOptions = {
  ...common,
  format: 'esm',
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
};

const WRITE_CATALOGUE = `
  import { writeFileSync } from 'node:fs';
  import { readCatalogue } from './dist/server/main.js';
  writeFileSync('dist/catalogue.json', JSON.stringify(await readCatalogue(process.argv[1])));
  process.exit();`;

function writeProjectArguments(): void {
  const tools: CatalogueEntry[] = JSON.parse(readFileSync('dist/catalogue.json', 'utf8'));
  const taking = tools.filter(({ inputSchema }) => inputSchema.properties?.projectId);
  const names: ProjectArguments = {
    takenBy: taking.map(({ name }) => name),
    neededBy: taking.filter(({ inputSchema }) => inputSchema.required?.includes('projectId')).map(({ name }) => name),
  };
  writeFileSync('dist/project-arguments.json', JSON.stringify(names));
}

export const server: Step = {
  name: 'server',
  doing: 'Building the server and the command line',
  inputs: () => filesUnder('server', 'cli', 'prisma', 'package.json'),
  output: 'dist/project-arguments.json',
  async run() {
    rmSync('dist/server', { recursive: true, force: true });
    const entries = filesUnder('server').filter((file) => file.endsWith('.entry.ts'));
    await build({
      ...nodeModule,
      entryPoints: {
        main: 'server/main.ts',
        ...Object.fromEntries(entries.map((file) => [basename(file, '.entry.ts'), file])),
      },
      outdir: 'dist/server',
      splitting: true,
      // Names stay, for stack traces that can be read.
      minifyWhitespace: true,
      minifySyntax: true,
      lineLimit: 200,
      plugins: [pageScripts, quietPuppeteer],
    });
    // CommonJS starts faster than a module, and every `berth call` pays for the start.
    await build({
      ...common,
      entryPoints: ['cli/main.ts'],
      outfile: 'dist/berth.cjs',
      format: 'cjs',
      minifyWhitespace: true,
      lineLimit: 200,
      banner: { js: '#!/usr/bin/env node' },
    });
    chmodSync('dist/berth.cjs', 0o755);
    const home = mkdtempSync(join(tmpdir(), 'berth-build-'));
    try {
      await execa(process.execPath, ['--input-type=module', '--eval', WRITE_CATALOGUE, home], { stderr: 'inherit' });
    } finally {
      rmSync(home, { recursive: true, force: true });
    }
    writeProjectArguments();
  },
};
