import { cpSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import type { Step } from './step.ts';

const SOURCE = 'server/features/language/vue/tsserver-plugin.ts';
/** tsserver takes a plugin only by a package's name, from a `node_modules` folder. */
const OUTPUT = 'dist/tsserver/node_modules/berth-vue';

export const vue: Step = {
  name: 'vue',
  doing: 'Building the support for Vue',
  inputs: () => [SOURCE],
  output: OUTPUT,
  async run() {
    await build({
      entryPoints: [SOURCE],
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
