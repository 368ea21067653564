import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, writeFiles } from '../../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

async function problems(projectId, path?) {
  const { diagnostics, complete, reason } = await berth.call('workspace_diagnostics', { projectId, path });
  expect({ complete, reason }).toEqual({ complete: true });
  return diagnostics.map((each) => `${each.path}:${each.line} ${each.code}`);
}

const config = (compilerOptions, rest = {}) =>
  JSON.stringify({ compilerOptions: { lib: ['es5'], ...compilerOptions }, ...rest }, null, 1);

test('each file is checked under its own tsconfig, or none, with its current text', async () => {
  // Each tsconfig turns on one check, and this breaks them all.
  const CODE = 'export function f(a: number[]): number {\n  const unused = 1;\n  return a[0];\n}\n';
  const { projectId, path } = await berth.openProject({
    'tsconfig.json': config({}, { files: [], references: [{ path: 'tsconfig.app.json' }, { path: 'conf/tool.json' }] }),
    'tsconfig.app.json': config({ noUnusedLocals: true }, { include: ['src'], references: [{ path: 'lib' }] }),
    'src/main.ts': `${CODE}import '../lib/é #1';\n`,
    'lib/tsconfig.json': config({ composite: true, noUncheckedIndexedAccess: true }),
    'lib/é #1.ts': CODE,
    'conf/tool.json': config({ noUncheckedIndexedAccess: true }, { include: ['../build'] }),
    'build/tool.ts': CODE,
    'loose/one.ts': CODE,
    'loose/two.ts': 'export const two: string = 2;',
    'loose/"three".ts': 'export const three: string = 3;',
  });
  writeFileSync(join(path, 'loose/latin.ts'), Buffer.from("export const café = 'crème brûlée';\n", 'latin1'));
  const steady = ['build/tool.ts:3 2322', 'lib/é #1.ts:3 2322', 'loose/"three".ts:1 2322'];
  expect(await problems(projectId)).toEqual([...steady, 'loose/two.ts:1 2322', 'src/main.ts:2 6133']);

  writeFiles(path, { 'loose/two.ts': 'export const two: number = 2;', 'src/new.ts': 'export const a: 1 = 2;' });
  await berth.call('draft_write', { projectId, path: 'src/main.ts', text: `\n${CODE}` });
  expect(await problems(projectId)).toEqual([...steady, 'src/main.ts:3 6133', 'src/new.ts:1 2322']);
});

test("errors in a tsconfig's options are reported in their place, unsaved ones too", async () => {
  const { projectId, path } = await berth.openProject({
    'tsconfig.json': `\ufeff{ // fine\r\n"extends": "./tsconfig.base.json",\r\n"compilerOptions": {\r\n"stirct": true,\r\n"inlineSourceMap": true, "sourceMap": true,\r\n"baseUrl": "."}}`,
    'tsconfig.base.json': '{"compilerOptions": {\n"target": "es1999", "declarationMap": true}}',
    'web/tsconfig.json': '{"extends": "./missing.json", "compilerOptions": {"types": ["absent"]}}',
    'web/a.d.ts': '',
  });
  expect(await problems(projectId, 'tsconfig.base.json')).toEqual(['tsconfig.base.json:2 6046']);
  expect(await problems(projectId, 'web/tsconfig.json')).toEqual([
    'web/tsconfig.json:1 5083',
    'web/tsconfig.json:1 2688',
  ]);
  const found = ['3 5069', '4 5025', '5 5053', '5 5053'].map((each) => `tsconfig.json:${each}`);
  expect(await problems(projectId, 'tsconfig.json')).toEqual(found);
  // baseUrl is an error only since TypeScript 6.
  writeFiles(path, { 'node_modules/typescript/package.json': '{"version": "6.0.0"}' });
  expect(await problems(projectId, 'tsconfig.json')).toEqual([...found, 'tsconfig.json:6 5101']);
  await berth.call('draft_write', { projectId, path: 'tsconfig.json', text: '{"compilerOptions": {"strict": 1}}' });
  expect(await problems(projectId, 'tsconfig.json')).toEqual(['tsconfig.json:1 5024']);
});
