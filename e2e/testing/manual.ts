import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startSite } from '../../server/features/driver/testing/site.ts';
import { addModel, startModel } from '../../server/features/model/testing/index.ts';
import { TestRepository } from '../../server/testing/git.ts';
import { scratchFolder, startBerth, writeFiles } from '../../server/testing/index.ts';

const MAIN = `${'// A line.\n'.repeat(10)}const createApp = (port: number) => port;\nexport const app = createApp(3000);\n`;
const FILES = {
  'package.json': '{"scripts":{"dev":"node server/api.js"}}',
  'server/api.js': "require('node:http').createServer((_, response) => response.end()).listen(0);",
  'src/main.ts': MAIN,
  'src/a.ts': 'export const colour = 1;\n',
  'src/app.ts': 'export {};\n',
  'src/cart.ts': 'export {};\n',
  'src/api/user-controller.ts': 'export {};\n',
  'docs/report.md': '# Report\n',
  'old.txt': 'Old\n',
  'fix.diff': '--- a/old.txt\n+++ b/old.txt\n@@ -1 +1 @@\n-Old\n+New\n',
  'provider.json': '{"name":"second","kind":"openai-compatible","baseUrl":"http://127.0.0.1:1/v1"}',
  '.agents/skills/release/SKILL.md': '---\nname: release\ndescription: Cut a release.\n---\nTag it.\n',
};

/** Each page of the manual that has shell examples, with their lines. */
export function shellExamples(): [page: string, lines: string[]][] {
  const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)].filter((name) =>
    name.endsWith('.md'),
  );
  return pages
    .map((page): [string, string[]] => {
      const blocks = [...readFileSync(page, 'utf8').matchAll(/^```sh\n(.*?)\n```/gms)];
      return [page, blocks.flatMap(([, block = '']) => block.split('\n'))];
    })
    .filter(([, lines]) => lines.length > 0);
}

/** A server and a project that hold the files, models and sites of which the examples speak. */
export async function startStage() {
  const repository = TestRepository.create(FILES);
  repository.write({ 'src/app.ts': 'export const isChanged = true;\n' });
  const berth = await startBerth({ env: { BROWSER: 'none' } });
  writeFiles(berth.env.HOME ?? '', { 'my-app/index.html': '' });
  const { projectId } = await berth.call('project_open', { path: repository.path });
  const site = await startSite();
  const model = await addModel(berth, 'local');
  await berth.call('model_provider_add', { name: 'ollama', kind: 'ollama', baseUrl: (await startModel()).origin });
  await berth.call('settings_set', { key: 'models.default', value: 'local/scripted' });
  await berth.call('settings_set', { key: 'run.openPage', value: 'never' });
  const env = {
    ...berth.env,
    PATH: `${join(berth.home, 'bin')}:${berth.env.PATH}`,
    URL: berth.instance.url,
    TOKEN: berth.instance.token,
  };
  // The server writes its `berth` command when it first starts a program.
  await berth.call('shell_run', { projectId, command: 'true' });
  return {
    berth,
    projectId,
    path: repository.path,
    repository,
    model,
    site,
    env,
    page: site.at('<button>Sign in</button>'),
    spare: scratchFolder(),
  };
}

export type Stage = Awaited<ReturnType<typeof startStage>>;
