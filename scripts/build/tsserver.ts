import { cpSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { filesUnder, type Step } from './step.ts';

const SOURCE = 'server/features/language/tsserver';
/** tsserver takes a plugin only by a package's name, from a `node_modules` folder. */
const OUTPUT = 'dist/tsserver/node_modules/berth';

export const tsserver: Step = {
  name: 'tsserver',
  doing: 'Building the plugin for TypeScript',
  inputs: () => filesUnder(SOURCE),
  output: OUTPUT,
  async run() {
    await build({
      entryPoints: [`${SOURCE}/plugin.ts`],
      outfile: `${OUTPUT}/lib/index.js`,
      bundle: true,
      platform: 'node',
      format: 'cjs',
      external: ['typescript'],
      define: { 'process.env.NODE_ENV': '"production"' },
      minifyWhitespace: true,
      lineLimit: 200,
      footer: { js: 'module.exports = module.exports.default;' },
      logLevel: 'warning',
    });
    writeFileSync(`${OUTPUT}/package.json`, JSON.stringify({ type: 'commonjs', main: 'lib/index.js' }));
    // Vue's tools look for these beside the folder of their code.
    cpSync('node_modules/@vue/language-core/types', `${OUTPUT}/types`, { recursive: true });
  },
};
