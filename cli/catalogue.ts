import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CatalogueEntry, ProjectArguments } from '../server/protocol/catalogue.ts';

function readBuilt<Value>(name: string): Value {
  return JSON.parse(readFileSync(join(__dirname, name), 'utf8'));
}

let catalogue: CatalogueEntry[] | undefined;

/** Every tool, as the build wrote it down beside this program. */
export function readCatalogue(): CatalogueEntry[] {
  catalogue ??= readBuilt<CatalogueEntry[]>('catalogue.json');
  return catalogue;
}

/** Apart from the catalogue, which takes longer to parse than most calls take to run. */
export function readProjectArguments(): ProjectArguments {
  return readBuilt('project-arguments.json');
}
