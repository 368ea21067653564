import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { startBerth } from '../../testing/index.ts';

const options = { strict: true, lib: ['es5'], types: [], module: 'preserve', resolveJsonModule: true };
const TSCONFIG = JSON.stringify({ compilerOptions: options });

test('no diagnostic, type or result of an edit quotes a secret file to a delegate without its grant', async () => {
  const berth = await startBerth();
  const { projectId, path } = await berth.openProject({
    'data/tsconfig.json': TSCONFIG,
    'data/credentials.json': '{"hush":1}',
    'data/account.ts': "import data from './credentials.json';\nexport const account = data;\n",
    'data/main.ts': "import { account } from './account';\nexport const wrong: 1 = account;\n",
    'data/apart.ts': "export const wrong: 1 = 'plain';\n",
    'code/tsconfig.json': TSCONFIG,
    'code/.env.ts': "export const KEY = 'hush';\n",
    'code/main.ts': "import { KEY } from './innocent';\nexport const copy = KEY;\n",
  });
  symlinkSync('.env.ts', join(path, 'code/innocent.ts'));
  const agent = await berth.delegate(projectId, 'auto');
  const answers = async (client) => [
    await client.call('workspace_diagnostics', { projectId, path: 'data' }),
    await client.call('workspace_definition', { projectId, path: 'data/main.ts', line: 2, symbol: 'account' }),
    await client.call('workspace_definition', { projectId, path: 'code/main.ts', line: 2, symbol: 'copy' }),
    await client.call('workspace_symbols', { projectId, query: 'KEY' }),
  ];
  const quoting = async (client) => (await answers(client)).map((each) => /hush|"KEY"/.test(JSON.stringify(each)));
  expect(await quoting(berth)).toEqual([true, true, true, true]);
  expect(await quoting(agent)).toEqual([false, false, false, false]);
  expect((await agent.call('workspace_diagnostics', { path: 'data' } as never)).diagnostics).toMatchObject([
    { path: 'data/apart.ts', message: expect.stringContaining('plain') },
    { path: 'data/main.ts', line: 2, code: '2322', message: expect.stringContaining('data/credentials.json') },
  ]);

  await agent.call('workspace_read_file', { projectId, path: 'code/main.ts' });
  const edits = [{ oldText: 'copy =', newText: 'copy: 1 =' }];
  const edited = JSON.stringify(await agent.call('workspace_edit_file', { projectId, path: 'code/main.ts', edits }));
  expect(edited).toContain('secret file code/.env.ts');
  expect(edited).not.toContain('hush');

  await berth.call('grant_create', { projectId, kind: 'secret', target: 'data' });
  expect(await quoting(agent)).toEqual([true, true, false, false]);
});
