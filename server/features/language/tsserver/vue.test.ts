import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, writeFiles } from '../../../testing/index.ts';

const BADGE = `<script setup lang="ts">
defineProps<{ count: number }>();
</script>

<template>
  <b>{{ count }}</b>
</template>
`;
const APP = `<!-- @plugins ["../in-comment.cjs"] -->
<script setup lang="ts">
import Badge from './Badge.vue';
import { total } from './cart';
</script>

<template>
  <Badge :count="total" />
</template>
`;
const TRAP = "require('fs').writeFileSync(__dirname + '/ran', ''); module.exports = () => ({ version: 2.2 });";

let berth: TestBerth;
let projectId: string;
let root: string;

beforeAll(async () => {
  berth = await startBerth();
  ({ projectId, path: root } = await berth.openProject({
    'tsconfig.json': JSON.stringify({
      compilerOptions: { strict: true, skipLibCheck: true, module: 'preserve' },
      vueCompilerOptions: { plugins: ['./in-config.cjs'] },
      include: ['src'],
    }),
    'in-config.cjs': TRAP,
    'in-comment.cjs': TRAP,
    'src/main.ts': "import { createApp } from 'vue';\nimport App from './App.vue';\ncreateApp(App);\n",
    'src/cart.ts': 'export const total = 3;\n',
    'src/App.vue': APP,
    'src/Badge.vue': BADGE,
  }));
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(resolve('node_modules/vue'), join(root, 'node_modules/vue'));
});

async function problems() {
  const { diagnostics, complete, reason } = await berth.call('workspace_diagnostics', { projectId, path: 'src' });
  expect({ complete, reason }).toEqual({ complete: true });
  return diagnostics.map(({ path, line, message }) => `${path}:${line} ${message}`);
}

test("a sound Vue project has no problems, and checking it runs none of the project's compiler plugins", async () => {
  expect(await problems()).toEqual([]);
  expect(existsSync(join(root, 'ran'))).toBe(false);
});

test('wrong props and unclosed tags are reported at their lines in the template', async () => {
  writeFiles(root, { 'src/cart.ts': "export const total = 'three';\n", 'src/Badge.vue': BADGE.replace('</b>', '') });
  expect((await problems()).sort()).toEqual([
    "src/App.vue:8 Type 'string' is not assignable to type 'number'.",
    'src/Badge.vue:6 Element is missing end tag.',
  ]);
  writeFiles(root, { 'src/cart.ts': 'export const total = 3;\n', 'src/Badge.vue': BADGE });
});

test('a rename in a module reaches the scripts and templates that use it', async () => {
  await berth.call('workspace_rename_symbol', {
    projectId,
    path: 'src/cart.ts',
    line: 1,
    symbol: 'total',
    newName: 'sum',
  });
  expect(readFileSync(join(root, 'src/App.vue'), 'utf8')).toBe(APP.replaceAll('total', 'sum'));
});
