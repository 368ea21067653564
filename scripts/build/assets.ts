import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { compress } from './compress.ts';
import { filesUnder, type Step } from './step.ts';

const OUTPUT = 'dist/public/assets';

/** Each `<name>.asset.ts` under app/ is served as `/assets/<name>.js`. It may import libraries, and nothing of ours. */
const entries = (): string[] => filesUnder('app').filter((file) => file.endsWith('.asset.ts'));

/** Monaco and its workers. Under Turbopack the workers fail, and the library would triple the page's build time. */
export const assets: Step = {
  name: 'assets',
  doing: 'Bundling the editor',
  inputs: entries,
  output: OUTPUT,
  async run() {
    rmSync(OUTPUT, { recursive: true, force: true });
    await build({
      entryPoints: Object.fromEntries(entries().map((file) => [basename(file, '.asset.ts'), file])),
      outdir: OUTPUT,
      bundle: true,
      splitting: true,
      minify: true,
      format: 'esm',
      target: 'es2022',
      chunkNames: 'hashed/[name]-[hash]',
      assetNames: 'hashed/[name]-[hash]',
      loader: { '.ttf': 'file' },
      logLevel: 'warning',
    });
    await compress(OUTPUT);
  },
};
