import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { filesUnder, type Step } from './step.ts';

const API = 'server/features/plugin/page/api.ts';
const SOURCE = 'templates/plugins/accessibility';
const OUTPUT = 'dist/plugins/accessibility';

/** The types of `berth-ide/plugin`, and the plugin that comes with Berth. */
export const plugin: Step = {
  name: 'plugin',
  doing: 'Building the accessibility audit',
  inputs: () => filesUnder(API, SOURCE),
  output: OUTPUT,
  async run() {
    cpSync(API, 'dist/plugin/index.d.ts');
    writeFileSync('dist/plugin/index.js', 'export {};\n');
    rmSync(OUTPUT, { recursive: true, force: true });
    cpSync(SOURCE, OUTPUT, { recursive: true, filter: (file) => !file.endsWith('.ts') });
    await build({
      entryPoints: [`${SOURCE}/main.ts`],
      outdir: OUTPUT,
      bundle: true,
      format: 'esm',
      logLevel: 'warning',
    });
    cpSync('node_modules/axe-core/axe.min.js', `${OUTPUT}/axe.min.js`);
    for (const notice of ['LICENSE', 'LICENSE-3RD-PARTY.txt'])
      cpSync(`node_modules/axe-core/${notice}`, `${OUTPUT}/axe-core-${notice}`);
  },
};
