import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth } from '../../../testing/index.ts';
import { withPort } from '../port-flag.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

const manifest = (fields: object) => JSON.stringify({ scripts: { dev: 'x' }, ...fields });
async function inspect(files: Record<string, string | Uint8Array>) {
  const { projectId } = await berth.openProject(files);
  const details = await berth.call('project_inspect', { projectId });
  return { ...details, projectId, chosen: details.configurations.find(({ name }) => name === details.defaultName) };
}

test.each([
  [{ 'package.json': manifest({}) }, 'npm run dev', ['Node']],
  [
    { 'package.json': manifest({ dependencies: { next: '1', react: '1' } }), 'pnpm-lock.yaml': '' },
    'pnpm run dev',
    ['Next.js', 'React'],
  ],
  [
    { 'package.json': manifest({ devDependencies: { vite: '1', vue: '1' } }), 'yarn.lock': '' },
    'yarn run dev',
    ['Vite', 'Vue'],
  ],
  [
    { 'package.json': manifest({ dependencies: { astro: '1', svelte: '1' } }), 'bun.lock': '' },
    'bun run dev',
    ['Astro', 'Svelte'],
  ],
  [
    {
      'package.json': manifest({ packageManager: 'pnpm@9.1.0', dependencies: { '@remix-run/dev': '1' } }),
      'yarn.lock': '',
    },
    'pnpm run dev',
    ['Remix'],
  ],
  [
    { 'package.json': `\uFEFF${manifest({ scripts: { '//': ['note'], build: 'x', start: 'x' } })}\r\n` },
    'npm run start',
    ['Node'],
  ],
  [{ 'main.py': 'print(1)', 'uv.lock': '' }, 'uv run python main.py', ['Python']],
  [{ 'manage.py': '' }, 'python3 manage.py runserver', ['Django', 'Python']],
  [{ 'app/main.py': 'api = FastAPI()' }, 'python3 -m uvicorn app.main:api', ['FastAPI', 'Python']],
  [{ 'go.mod': 'module example.com/shop/v2', 'cmd/web/main.go': '' }, 'go run ./cmd/web', ['Go']],
  [{ 'Cargo.toml': '[package]\nname = "crab"' }, 'cargo run', ['Rust']],
  [{ 'public/index.html': '' }, 'berth static public', ['Static']],
])('%j runs by %s', async (files, command, frameworks) => {
  expect(await inspect(files)).toMatchObject({
    chosen: { command: expect.stringContaining(command) },
    frameworks,
    problems: [],
  });
});

test('a Python environment that lacks a requirement is offered its install again', async () => {
  const packages = '.venv/lib/python3.12/site-packages';
  const files = {
    'manage.py': '',
    'requirements.txt':
      '# Web\r\nDjango==5.1\r\npython-dotenv[cli]>=1\r\ncolorama; os_name == "nt"\r\n-e .\r\nown-1.0-py3-none-any.whl\r\ngit+file:///lib.git\r\n',
    '.venv/pyvenv.cfg': '',
    [`${packages}/django-5.1.dist-info/METADATA`]: '',
  };
  expect((await inspect(files)).chosen?.install).toBe('.venv/bin/python -m pip install -r requirements.txt');
  const { chosen } = await inspect({ ...files, [`${packages}/python_dotenv-1.0.dist-info/METADATA`]: '' });
  expect([chosen?.command.split(' ')[0], chosen?.install]).toEqual(['.venv/bin/python', undefined]);
});

test.each([
  [{ '.venv/pyvenv.cfg/a': '' }, 'python3'],
  [{ '.venv/pyvenv.cfg': '', '.venv/lib': '' }, '.venv/bin/python'],
  [{ '.venv/pyvenv.cfg': '', '.venv/lib/python3.12/site-packages': '' }, '.venv/bin/python'],
  [{ '.venv/bin/python': '', '.venv/conda-meta/history': '' }, '.venv/bin/python'],
])('a Python project with the odd environment %j runs by %s', async (files, python) => {
  const { chosen } = await inspect({ 'manage.py': '', 'requirements.txt': 'django', ...files });
  expect(chosen?.command.split(' ')[0]).toBe(python);
});

test.each([
  ['{\n  "name": "a"\n  "scripts": {}\n}', 'comma expected at line 3, column 3'],
  ['[]', 'it must hold an object'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'not saved as UTF-8'],
])('a broken package.json opens, and Run gives the reason', async (text, reason) => {
  const { projectId, problems } = await inspect({ 'package.json': text, 'index.html': '' });
  expect(problems).toEqual([{ path: 'package.json', message: expect.stringContaining(reason) }]);
  await expect(berth.call('project_run', { projectId })).rejects.toThrow(reason);
});

test.each([
  { 'package.json': '{"workspaces":["./apps/*/","libs/**","!apps/old"]}' },
  { 'package.json': '{}', 'pnpm-workspace.yaml': 'packages:\n  - apps/*\n  - "libs/**"\n  - "!apps/old"' },
])("a monorepo's packages are found, and Run falls back to one of them", async (root) => {
  const folders = ['apps/web', 'apps/old', 'libs/deep/er/ui', 'libs/node_modules/x', 'other'];
  const { packages, chosen } = await inspect({
    ...Object.fromEntries(folders.map((folder) => [`${folder}/package.json`, manifest({})])),
    ...root,
  } as Record<string, string>);
  expect(packages.map(({ folder }) => folder)).toEqual(['apps/web', 'libs/deep/er/ui']);
  expect(chosen).toMatchObject({ name: 'apps/web: dev', folder: 'apps/web' });
});

test.each([
  ['npm run dev', 'vite', 'npm run dev -- --port 4100'],
  ['pnpm run dev', 'prisma generate && next dev -p 3000', 'pnpm run dev --port 4100'],
  ['npx vite --open', undefined, 'npx vite --open --port 4100'],
  ['npm run build', 'tsc && vite build', 'npm run build'],
  ['npm run build', 'next build', 'npm run build'],
  ['npm run dev', 'vite | tee log', 'npm run dev'],
  ['npm run test', 'vitest', 'npm run test'],
])('with PORT set, %s (%s) becomes %s', (command, script, expected) => {
  expect(withPort({ command, script }, '4100')).toBe(expected);
});
