import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CatalogueEntry } from '../server/protocol/catalogue.ts';

let catalogue: CatalogueEntry[] | undefined;

/** Every tool, as the build wrote it down beside this program. */
export function readCatalogue(): CatalogueEntry[] {
  catalogue ??= JSON.parse(readFileSync(join(__dirname, 'catalogue.json'), 'utf8')) as CatalogueEntry[];
  return catalogue;
}
