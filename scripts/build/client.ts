import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import type * as TypeScript from 'typescript';
import { nodeModule } from './server.ts';
import { filesUnder, type Step } from './step.ts';

const OUTPUT = 'dist/client';
const SOURCE = resolve('cli/client.ts');
const SHAPES = resolve('scripts/build/api-shapes.ts');

/** Writes each export of api-shapes.ts out in full, so that users need none of the server's own dependencies. */
function spellOut(ts: typeof TypeScript, program: TypeScript.Program): string {
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(
    program.getSourceFile(SHAPES) as TypeScript.SourceFile,
  ) as TypeScript.Symbol;
  const flags = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias;
  const declarations = checker.getExportsOfModule(module).map((symbol) => {
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    const members = checker
      .getPropertiesOfType(type)
      .map((member) => `  ${member.name}: ${checker.typeToString(checker.getTypeOfSymbol(member), undefined, flags)};`);
    return `export interface ${symbol.name} {\n${members.join('\n')}\n}\n`;
  });
  return declarations.join('');
}

export const client: Step = {
  name: 'client',
  doing: 'Building the typed client',
  inputs: () => filesUnder('server', 'cli'),
  output: `${OUTPUT}/api.d.ts`,
  async run() {
    mkdirSync(OUTPUT, { recursive: true });
    await build({ ...nodeModule, entryPoints: [SOURCE], outfile: `${OUTPUT}/index.js`, external: ['@trpc/*'] });
    const { default: ts } = await import('typescript');
    const config = ts.getParsedCommandLineOfConfigFile(
      'tsconfig.json',
      {},
      { ...ts.sys, onUnRecoverableConfigFileDiagnostic: console.error },
    );
    const options = { ...config?.options, noEmit: false, declaration: true, emitDeclarationOnly: true, noCheck: true };
    const program = ts.createProgram([SOURCE, SHAPES, 'server/page-scripts.d.ts'], options);
    writeFileSync(`${OUTPUT}/api.d.ts`, spellOut(ts, program));
    const declarations = {
      index: SOURCE,
      result: 'server/protocol/result.ts',
      procedures: 'server/transports/trpc/procedures.ts',
    };
    for (const [name, file] of Object.entries(declarations)) {
      program.emit(program.getSourceFile(file), (_, text) =>
        writeFileSync(`${OUTPUT}/${name}.d.ts`, text.replace(/'\.\.\/server\/(?:\w+\/)*(\w+)\.ts'/g, "'./$1.js'")),
      );
    }
  },
};
