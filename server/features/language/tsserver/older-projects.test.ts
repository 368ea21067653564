import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth } from '../../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

test.each([
  ['5.9.3', {}, []],
  ['5.9.3', { strict: true, types: [] }, ['2304', '7006']],
  ['6.0.3', {}, ['2304', '2882', '7006']],
])(
  'a project on TypeScript %s with options %j has the errors that its own compiler gives',
  async (version, options, codes) => {
    const { projectId } = await berth.openProject({
      'tsconfig.json': JSON.stringify({ compilerOptions: { lib: ['es5'], ...options } }),
      'node_modules/typescript/package.json': JSON.stringify({ version }),
      'node_modules/@types/runner/index.d.ts': 'declare function check(value: unknown): void;',
      'main.ts': "import './style.css';\nexport const same = (value) => check(value);\n",
    });
    const { diagnostics, complete } = await berth.call('workspace_diagnostics', { projectId, path: 'main.ts' });
    expect([complete, diagnostics.map(({ code }) => code).sort()]).toEqual([true, codes]);
  },
);
