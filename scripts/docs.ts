// Writes the generated pages. With --check, fails instead if that would change one.
import { readFileSync, writeFileSync } from 'node:fs';
import { limitsPage } from './docs/limits.ts';
import { toolReference } from './docs/tool-reference.ts';

for (const [file, text] of Object.entries({ 'docs/tools.md': toolReference(), 'docs/limits.md': limitsPage() })) {
  if (!process.argv.includes('--check')) {
    writeFileSync(file, text);
  } else if (readFileSync(file, 'utf8') !== text) {
    console.error(`${file} is out of date. Run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}
