import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { FIXTURE_SERVER } from '../server/features/connector/testing/index.ts';
import { startProtectedServer } from '../server/features/connector/testing/protected-server.ts';
import { pdfOf } from '../server/features/knowledge/testing/pdf.ts';
import { type Stage, shellExamples, startStage } from './testing/manual.ts';

/** Other programs would change this machine. The excepted commands install an agent, need a host, or never end. */
const IS_RUN = /^(berth (?!ssh|ask --acp|serve)|echo |curl |cd )/;

type Fill = (stage: Stage) => unknown;

/** Where an example has an id, a reader pastes the last one of that kind that was printed. */
const IDS = [/\b([a-z]+)_(?:3f9a1c07d2|81be4402aa)\b/g, /(?<=--(tab|terminal|process)-id )(?:TAB|ID)\b/g];

/** What stands in for the outside world, and for a reader's choices. */
const STAND_INS: [string | RegExp, Fill][] = [
  [/ \[[^\]"]+\](?= |$)/g, () => ''],
  [/localhost:(3000\/admin|5173)/, ({ page }) => page],
  [/https:\/\/example.com\/app.git|<url>/, ({ path }) => path],
  ['https://example.com/mcp', async () => (await startProtectedServer()).url],
  ['https://example.com/', ({ page }) => page],
  ['http://localhost:8080/v1', ({ model }) => model.baseUrl],
  [/"command":"npx".*\]/, () => JSON.stringify(FIXTURE_SERVER).slice(1, -1)],
  ['read_graph', () => 'place'],
  ['/usr/local/bin', ({ spare }) => spare],
  ['/srv/app', ({ spare }) => spare],
  [/^berth devlogs/, () => 'berth devlogs --no-follow'],
  ['provider-add --name local', () => 'provider-add --name mine'],
  ["$'top\\r'", () => '$\'echo load aver""age\\r\''],
];

/** What a reader would have at hand before an example. Ids in the result count as printed. */
const BEFORE: [string, Fill][] = [
  [
    'ask --mode auto',
    ({ model }) => model.script({ calls: [['workspace_write_file', { path: 'fixed.ts', text: '' }]] }),
  ],
  ['recovery restore', ({ berth }) => berth.call('recovery_back_up', {})],
  ['tab emulate', ({ berth, page }) => berth.call('browser_open', { url: page })],
  ['knowledge add --file specs', ({ repository }) => repository.write({ 'specs/payments.pdf': pdfOf(['Refunds']) })],
  [
    'knowledge add --file style',
    ({ berth, projectId }) => berth.call('document_export', { projectId, markdown: '# Style', path: 'style.docx' }),
  ],
  ['plugin install ./notes', ({ berth, path }) => berth.cli(['new', 'notes', '--template', 'plugin'], { cwd: path })],
  ['new notes --template plugin', ({ path }) => execa('rm', ['-r', join(path, 'notes')])],
  ['new app --clone', ({ path }) => execa('rm', ['-r', join(path, 'app')])],
  [
    'research search',
    ({ berth, site }) =>
      berth.call('research_provider_set', {
        kind: 'searxng',
        baseUrl: site.at((response) => response.end('{"results":[]}')),
      }),
  ],
  [
    'permission decide',
    async ({ berth, projectId }) => {
      const agent = await berth.delegate(projectId);
      void agent.attempt('shell_run', { command: `echo ${randomUUID()}` } as never).catch(() => {});
      return { requestId: (await berth.nextRequest()).requestId };
    },
  ],
];

test.each(shellExamples())('the commands in %s run as they are written', async (_, lines) => {
  const stage = await startStage();
  const failures: string[] = [];
  let printed = '';
  let cwd = stage.path;
  for (const line of lines.filter((each) => IS_RUN.test(each))) {
    for (const [words, prepare] of BEFORE) if (line.includes(words)) printed += JSON.stringify(await prepare(stage));
    let command = line;
    for (const [pattern, fill] of STAND_INS) {
      if (command.replace(pattern, '') === command) continue;
      const value = String(await fill(stage));
      command = command.replace(pattern, () => value);
    }
    for (const pattern of IDS)
      command = command.replace(
        pattern,
        (whole, kind) => printed.match(new RegExp(`\\b${kind}_[0-9a-f]{10}\\b`, 'g'))?.at(-1) ?? whole,
      );
    command = command.replace('e12', () => printed.match(/\[(e\d+)\]/)?.[1] ?? '');
    if (command.startsWith('cd ')) cwd = join(cwd, command.slice(3));
    else {
      const options = { cwd, env: stage.env, extendEnv: false, reject: false, all: true, input: '' } as const;
      const { exitCode, all } = await execa('bash', ['-c', command.replace(/^curl/, 'curl --fail')], options);
      if (exitCode !== 0) failures.push(`${command}\n${all}`);
      printed += `\n${all}`;
    }
  }
  await stage.berth.stop();
  expect(failures).toEqual([]);
});
