import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprintOf } from '../../../../server/protocol/files/language.ts';
import type { Cases, Stage } from '../stage.ts';

/** Usually 30 modules, a fifth of which use one function. */
export async function language({ call, many, write, code, folder }: Stage): Promise<Cases> {
  const path = 'src/total.ts';
  write('tsconfig.json', '{ "compilerOptions": { "strict": true, "lib": ["es2022"] } }');
  write(path, `export function total(a: number): number {\n  return Math.round(a);\n}\n${code(100)}`);
  many(30, (index) =>
    write(
      `src/part${index}.ts`,
      `${index % 5 ? '' : "import { total } from './total';\ntotal(1);\n"}export const part${index} = ${index};\n`,
    ),
  );
  const fingerprint = (): string => fingerprintOf(readFileSync(join(folder, path), 'utf8'));
  const ask = (method: 'completion' | 'definition') => ({
    path,
    method: `textDocument/${method}` as const,
    params: { position: { line: 1, character: 14 } },
    fingerprint: fingerprint(),
  });
  const at = { path, line: 1, column: 17 };
  return {
    workspace_diagnostics: (turn) => {
      write('src/part1.ts', `export const part1: string = ${turn};\n`);
      return {};
    },
    workspace_definition: { path: 'src/part0.ts', line: 2, column: 1 },
    workspace_references: at,
    workspace_symbols: { query: 'part1' },
    language_request: () => ask('completion'),
    language_read_definition: async () => {
      const { result } = await call('language_request', ask('definition'));
      return { file: /"([^"]*lib\.es5\.d\.ts)"/.exec(JSON.stringify(result))?.[1]?.replace('file://', '') ?? '' };
    },
    workspace_rename_symbol: (turn) => ({ ...at, newName: `total${turn}` }),
    language_edit: (turn) => ({
      path,
      fingerprint: fingerprint(),
      rename: { position: { line: 0, character: 17 }, newName: `total${turn}` },
    }),
    language_list: {},
    language_restart: async () => {
      await call('workspace_symbols', { path });
      return {};
    },
    language_allow: (turn) => ({ serverId: 'typescript', allow: turn % 2 === 0 }),
  };
}
