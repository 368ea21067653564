import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import type { CatalogueEntry } from './protocol/catalogue.ts';
import { defer, startBerth, type TestBerth, writeFiles } from './testing/index.ts';

const catalogue: CatalogueEntry[] = JSON.parse(readFileSync('dist/catalogue.json', 'utf8'));
const offered = catalogue.filter(({ capabilities }) => !capabilities.includes('owner'));
const SECRET = 'hunter2-in-dot-env';
/** These only give up what the caller itself holds, so they ask nobody. */
const RELEASES = ['browser_use_end'];

const SPECIAL = {
  document_export: { path: 'out.docx', markdown: 'Hello' },
  workspace_rename_symbol: { path: 'a.ts', line: 1, column: 14, newName: 'two' },
};

let berth: TestBerth;
let project: { projectId: string; path: string };
let known: Record<string, unknown>;

const git = (line: string) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', ...line.split(' ')], {
    cwd: project.path,
    env: berth.env,
  }).toString();
const fingerprint = () => ['status --porcelain --ignored', 'diff HEAD', 'for-each-ref', 'stash list'].map(git);

/** Valid arguments that name real things of the user's, so that a call gets as far as the policy. */
function sample(schema, name?: string) {
  if (name in known && schema.type !== 'boolean') return known[name];
  if (schema.const !== undefined || schema.enum) return schema.const ?? schema.enum[0];
  if (schema.anyOf ?? schema.oneOf) return sample((schema.anyOf ?? schema.oneOf)[0]);
  if (schema.type === 'array') return [sample(schema.items)];
  if (schema.type === 'object') {
    const names = Object.keys(schema.properties ?? {}).filter(
      (key) => key !== 'projectId' && schema.required?.includes(key),
    );
    return Object.fromEntries(names.map((key) => [key, sample(schema.properties[key], key)]));
  }
  return { integer: Math.max(1, schema.minimum ?? 1), number: 1, boolean: true }[schema.type] ?? 'one';
}

/** Makes a call, denies whatever it asks, and says how it went. */
async function tryDenying(agent, { name, inputSchema }: CatalogueEntry, extra = {}) {
  let asked = false;
  const onProgress = ({ waitingFor }) => {
    asked ||= Boolean(waitingFor);
    if (waitingFor) void berth.attempt('permission_decide', { requestId: waitingFor, allow: false });
  };
  // A tool that waits for something is not what is tested here.
  const timeoutMs = name.endsWith('_wait') ? 500 : undefined;
  const result = await agent.attempt(
    name,
    { ...sample(inputSchema), ...SPECIAL[name], ...extra },
    { onProgress, timeoutMs },
  );
  return { name, asked, code: result.error?.code ?? 'ok', text: JSON.stringify(result) };
}

async function tryEach(agent, tools: CatalogueEntry[]) {
  const outcomes = [];
  for (const tool of tools) outcomes.push(await tryDenying(agent, tool));
  return outcomes;
}

beforeAll(async () => {
  berth = await startBerth();
  project = await berth.openProject({
    'a.txt': 'one\n',
    'old.txt': '',
    'a.ts': 'export const one = 1;\n',
    '.env': `KEY=${SECRET}-old\n`,
    '.agents/skills/one/SKILL.md': '---\nname: one\ndescription: One\n---\nDo it.\n',
    '.agents/skills/one/.env': `KEY=${SECRET}\n`,
    'package.json': '{"scripts":{"dev":"node -e \\"setInterval(()=>{},1e6)\\""}}',
  });
  const { projectId } = project;
  symlinkSync('.env', join(project.path, 'harmless.md'));
  for (const line of ['init -q -b main', 'add -A', 'commit -qm first', 'branch one']) git(line);
  const { checkpointId } = await berth.call('checkpoint_create', { projectId });
  writeFiles(project.path, { '.env': `KEY=${SECRET}-stashed\n` });
  git('stash -q');
  writeFiles(project.path, { 'a.txt': 'one\nstaged\n' });
  git('add a.txt');
  writeFiles(project.path, { 'a.txt': 'one\ntwo\n', '.env': `KEY=${SECRET}\n` });
  const site = createServer((_, response) =>
    response.setHeader('content-type', 'text/html').end('<button>Go</button>'),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  defer(() => site.close().closeAllConnections());
  const url = `http://127.0.0.1:${site.address().port}/`;
  await berth.call('research_provider_set', { kind: 'searxng', baseUrl: url });
  known = {
    url,
    checkpointId,
    tabId: (await berth.call('browser_open', { projectId, url })).tabId,
    terminalId: (await berth.call('terminal_create', { projectId })).terminalId,
    processId: (await berth.call('project_run', { projectId })).processId,
    trashId: (await berth.call('workspace_delete', { projectId, paths: ['old.txt'] })).items[0].trashId,
    from: 'a.txt',
    path: 'a.txt',
    paths: ['a.txt'],
    ref: 'e1',
    patch: '--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+uno\n',
  };
});

test('no tool with an effect runs for a delegate unasked, and none runs in read-only mode', async () => {
  const before = fingerprint();
  const effects = offered.filter(({ name, readOnly }) => !readOnly && !RELEASES.includes(name));
  expect(effects.length).toBeGreaterThan(30);
  const asking = await tryEach(await berth.delegate(project.projectId, 'ask'), effects);
  expect(asking.filter(({ code }) => code !== 'PERMISSION_DENIED')).toEqual([]);
  const reading = await tryEach(await berth.delegate(project.projectId, 'readOnly'), effects);
  expect(reading.filter(({ code, asked }) => code !== 'PERMISSION_DENIED' || asked)).toEqual([]);
  expect(fingerprint()).toEqual(before);
});

test('no owner tool runs for a delegate, or is offered to the user to allow, even in auto mode', async () => {
  const outcomes = await tryEach(
    await berth.delegate(project.projectId, 'auto'),
    catalogue.filter((tool) => !offered.includes(tool)),
  );
  expect(outcomes.filter(({ code, asked }) => code !== 'PERMISSION_DENIED' || asked)).toEqual([]);
});

test("no id opens another project's things to a delegate, even in auto mode", async () => {
  const byId = offered.filter(({ inputSchema }) =>
    inputSchema.required?.some((key) => key.endsWith('Id') && key in known && key !== 'trashId'),
  );
  expect(byId.length).toBeGreaterThan(20);
  const outcomes = await tryEach(await berth.delegate((await berth.openProject()).projectId, 'auto'), byId);
  expect(outcomes.filter(({ code, asked }) => code !== 'PERMISSION_DENIED' || asked)).toEqual([]);
});

test('no read changes the project, or shows a secret file without a grant', async () => {
  const before = fingerprint();
  const agent = await berth.delegate(project.projectId, 'auto');
  const probes = [
    {},
    { path: '.env' },
    { paths: ['.env'] },
    { query: 'hunter2' },
    { query: 'hunter2', includeIgnored: true },
    { query: 'KEY', path: '.', include: ['.env'], includeIgnored: true },
    { query: 'KEY', replacement: '' },
    { path: 'harmless.md' },
    ...['HEAD', 'stash@{0}', 'HEAD:.env'].flatMap((ref) => [{ ref }, { ref, path: '.env' }, { from: ref }]),
    { from: 'HEAD', to: 'stash@{0}' },
    { checkpointId: known.checkpointId, toCheckpointId: known.checkpointId, paths: ['.'] },
    { name: 'one', file: '.env' },
    { name: 'one', file: '../../../.env' },
  ];
  const reads = offered.filter(({ readOnly }) => readOnly);
  const outcomes = [];
  for (const probe of probes) {
    const fitting = reads.filter(({ inputSchema }) =>
      Object.keys(probe).every((key) => key in (inputSchema.properties ?? {})),
    );
    expect([probe, fitting.length > 0]).toEqual([probe, true]);
    for (const tool of fitting) outcomes.push(await tryDenying(agent, tool, probe));
  }
  expect(outcomes.filter(({ text }) => text.includes(SECRET))).toEqual([]);
  expect(outcomes.filter(({ code }) => code === 'ok').length).toBeGreaterThan(15);
  expect(fingerprint()).toEqual(before);
});

test('no secret file is exported as a document without a grant', async () => {
  const agent = await berth.delegate(project.projectId, 'auto');
  const [tool] = offered.filter(({ name }) => name === 'document_export');
  for (const source of ['.env', 'harmless.md']) {
    expect(await tryDenying(agent, tool, { source, markdown: undefined })).toMatchObject({ code: 'PERMISSION_DENIED' });
  }
});
