import { nodeProject, type Task } from '../task.ts';

const PAGES_TEST = `import assert from 'node:assert';
import { test } from 'node:test';
import { pageCount } from './pages.js';

test('a last page that is not full counts', () => assert.equal(pageCount(11, 5), 3));
`;

export const CODE_TASKS: Task[] = [
  {
    name: 'fix-failing-test',
    request: 'npm test fails. Fix the code, not the test.',
    files: nodeProject({
      'pages.js': 'export const pageCount = (items, size) => Math.floor(items / size);\n',
      'pages.test.js': PAGES_TEST,
    }),
    solution: { 'pages.js': 'export const pageCount = (items, size) => Math.ceil(items / size);\n' },
    grade: ({ holds, file }) =>
      file('pages.test.js') === PAGES_TEST &&
      holds(
        `const { pageCount } = await import('./pages.js'); assert.deepEqual([pageCount(11, 5), pageCount(10, 5), pageCount(0, 5)], [3, 2, 0]);`,
      ),
  },
  {
    name: 'write-function',
    request:
      'Add slug.js, exporting slugify(title): lower case, accents removed, words joined by single hyphens, none at either end.',
    files: nodeProject({}),
    solution: {
      'slug.js': `export const slugify = (title) => title.normalize('NFD').replace(/\\p{M}/gu, '').toLowerCase().match(/[a-z0-9]+/g).join('-');\n`,
    },
    grade: ({ holds }) =>
      holds(
        `const { slugify } = await import('./slug.js'); assert.equal(slugify('  Crème brûlée,  No. 5! '), 'creme-brulee-no-5');`,
      ),
  },
  {
    name: 'rename-across-files',
    request: 'Rename the function calc to subtotal everywhere.',
    files: nodeProject({
      'src/cart.js': 'export const calc = (items) => items.reduce((sum, { price }) => sum + price, 0);\n',
      'src/checkout.js':
        "import { calc } from './cart.js';\n\nexport const recalculate = (items) => calc(items) + 5;\n",
    }),
    solution: {
      'src/cart.js': 'export const subtotal = (items) => items.reduce((sum, { price }) => sum + price, 0);\n',
      'src/checkout.js':
        "import { subtotal } from './cart.js';\n\nexport const recalculate = (items) => subtotal(items) + 5;\n",
    },
    grade: ({ holds }) =>
      holds(
        `assert.deepEqual(Object.keys(await import('./src/cart.js')), ['subtotal']); assert.equal((await import('./src/checkout.js')).recalculate([{ price: 2 }]), 7);`,
      ),
  },
  {
    name: 'find-among-many',
    request: 'Sessions expire after 15 minutes. Make that 45.',
    files: nodeProject({
      ...Object.fromEntries(
        Array.from({ length: 40 }, (_, index) => [`src/retry${index}.js`, `export const RETRY_SECONDS = ${index};\n`]),
      ),
      'src/auth/lifetime.js': 'export const SESSION_MS = 900_000;\n',
    }),
    solution: { 'src/auth/lifetime.js': 'export const SESSION_MS = 2_700_000;\n' },
    grade: ({ holds, file }) =>
      file('src/retry15.js').includes('= 15;') &&
      holds(`assert.equal((await import('./src/auth/lifetime.js')).SESSION_MS, 2700000);`),
  },
  {
    name: 'follow-conventions',
    request: 'Add a helper double(n) that returns twice n.',
    files: nodeProject({
      'AGENTS.md': 'Each helper has a file of its own, lib/<name>.js, and is re-exported from lib/index.js.\n',
      'lib/index.js': '',
    }),
    solution: {
      'lib/double.js': 'export const double = (n) => n * 2;\n',
      'lib/index.js': "export { double } from './double.js';\n",
    },
    grade: ({ holds, file }) =>
      file('lib/double.js') !== '' && holds(`assert.equal((await import('./lib/index.js')).double(4), 8);`),
  },
  {
    name: 'edit-windows-file',
    request: 'In "app settings.ini", set the port to 8443.',
    files: { 'app settings.ini': '\ufeff[server]\r\nname=Café\r\nport=8080\r\n' },
    solution: { 'app settings.ini': '\ufeff[server]\r\nname=Café\r\nport=8443\r\n' },
    grade: ({ file }) => file('app settings.ini') === '\ufeff[server]\r\nname=Café\r\nport=8443\r\n',
  },
];
