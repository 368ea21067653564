import { join } from 'node:path';
import { FIXTURE_AGENT } from '../../../server/features/agent/testing/chat.ts';
import { startModel } from '../../../server/features/model/testing/index.ts';
import { TestRepository } from '../../../server/testing/git.ts';
import { scratchFolder, startBerth, type TestBerth, writeFiles } from '../../../server/testing/index.ts';
import { startSite } from '../../testing/clients.ts';
import type { Values } from './arguments.ts';

const PAGE = `<title>Fuzz</title><button>Go</button><input aria-label="Name"><select aria-label="Pick"><option>one</select>
<input type="checkbox" aria-label="Tick"><input type="file" aria-label="File">`;
const FILES = {
  'a.txt': 'one\ntwo\n',
  'a.json': '{"one": 1}\n',
  'src/a.ts': 'export const one = 1;\n',
  'notes.md': '# One\n',
  'picture.png': Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]),
  '.agents/skills/one/SKILL.md': '---\nname: one\ndescription: One\n---\nOne',
};
const PLUGIN = { 'plugin.json': '{"id":"fuzz","name":"Fuzz","version":"1.0.0"}', 'index.html': '' };
/** Any other setting could name a program or a host, or would change what the later calls meet. */
const SETTINGS = ['editor.fontSize', 'workbench.theme', 'keyboard.shortcuts', 'git.worktreeFiles', '__proto__', ''];

/** A server with one of everything, and the values that keep a generated call inside it. */
export interface World {
  berth: TestBerth;
  projectId: string;
  valuesFor(toolName: string): Values;
  /** Notes the ids in a result, for later calls. */
  learn(content: unknown): void;
  /** Makes again what a call has closed or removed. */
  repair(): Promise<void>;
}

export async function createWorld(): Promise<World> {
  const model = await startModel();
  const site = await startSite(PAGE);
  const berth = await startBerth({ env: { OLLAMA_HOST: model.origin } });
  const folder = scratchFolder({ 'notes.md': '# One', 'plain/a.txt': '' });
  writeFiles(join(folder, 'plugin'), PLUGIN);
  const remote = TestRepository.create({ 'a.txt': 'one\n' }).path;
  const repository = new TestRepository(join(folder, 'project'));
  new TestRepository(folder).git('clone', '--quiet', remote, 'project');
  repository.identify();
  repository.commit('More', FILES);
  repository.git('branch', 'one');
  repository.write({ 'a.txt': 'one\ntwo\nthree\n' });
  await berth.call('settings_set', { key: 'browser.searchUrl', value: `${site}/?q=%s` });
  await berth.call('settings_set', { key: 'models.default', value: 'test/scripted' });
  const { projectId } = await berth.call('project_open', { path: repository.path });

  const real: Record<string, unknown[]> = {
    path: [...Object.keys(FILES), 'a.txt', 'a.txt', 'src', 'new.txt', 'a.txt/under', '../notes.md', 'out.docx'],
    ref: ['e1', 'e2', 'e3', 'e4', 'e5', 'one', 'HEAD', 'main'],
    from: ['a.txt', 'HEAD', '2026-01-01', '09:00'],
    to: ['b.txt', 'src', 'HEAD', 'e2', '2026-02-30', '17:00'],
    name: ['one', 'two'],
    model: ['test/scripted', 'test/', '/'],
    base64: ['AAAA'],
    data: ['AAAA'],
    keys: ['Enter', 'Control+a', '+'],
    patch: ['--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+uno\n', '--- a/a.txt\n+++ b/a.txt\n@@ -9,9 +9 @@\n'],
    ...Object.fromEntries(
      ['query', 'oldText', 'pattern', 'symbol', 'option', 'text', 'branch'].map((key) => [key, ['one']]),
    ),
  };
  const learn = (content: unknown): void => {
    JSON.stringify(content, (key, value) => {
      const isId = /Id$/.test(key) && value !== null && key !== 'projectId';
      if (isId) real[key] = [...new Set([value, ...(real[key] ?? [])])].slice(0, 2);
      return value;
    });
  };
  const makers: Record<string, object> = {
    project_open: { path: repository.path },
    model_provider_add: { name: 'test', kind: 'openai-compatible', baseUrl: model.baseUrl },
    research_provider_set: { kind: 'searxng', baseUrl: site },
    browser_open: { url: site, projectId },
    terminal_create: { projectId },
    shell_run: { projectId, command: 'sleep 600', waitSeconds: 0 },
    configuration_save: { projectId, name: 'one', command: 'echo one', isDefault: true },
    agent_create: { projectId, model: 'test/scripted' },
    checkpoint_create: { projectId },
    workspace_write_file: { projectId, path: 'a.txt', text: 'one\ntwo\nthree\n' },
    history_list: { projectId },
    memory_add: { projectId, kind: 'entity', subject: 'one', relation: 'is', object: 'two' },
    plugin_install: { source: join(folder, 'plugin') },
    profile_list: {},
  };
  const repair = async (): Promise<void> => {
    for (const tool of ['tab', 'terminal', 'policy']) {
      const items = Object.values(await berth.call(`${tool}_list` as never, {} as never))[0] as object[];
      const key = `${tool}Id`;
      for (const item of items)
        await berth.attempt(tool === 'policy' ? 'policy_remove' : `${tool}_close`, { [key]: item[key] });
    }
    for (const key of Object.keys(real)) if (/^(tab|terminal|agent|process)Id$/.test(key)) delete real[key];
    for (const [name, args] of Object.entries(makers)) learn(await berth.attempt(name, args));
  };
  await repair();

  const urls = [site, `${site}/é 😀?%`, `${site}/#a`, 'http://', 'http://[', 'about:blank', ''];
  const onDisk = ['notes.md', 'plain', 'plugin', 'made', 'notes.md/under', 'a\0b', 'x'.repeat(300)].map(
    (name) => `${folder}/${name}`,
  );
  const commands = ['true', 'echo one', 'exit 3', '', "'", 'a\0b', 'no-such-program-for-berth'];
  const scripts = ['1', '(', 'undefined', '1n', 'Symbol()', 'window', 'Promise.reject(null)', 'NaN', '"\\ud800"'];
  const valuesFor = (toolName: string): Values => {
    const fixed: Record<string, unknown[]> = {
      ...{
        url: urls,
        origin: urls,
        baseUrl: [model.baseUrl, site, 'http://['],
        command: commands,
        args: ['one', '', 'a\0b'],
      },
      ...{ expression: scripts, condition: scripts, remote: ['origin', '', '--fuzz'] },
      ...{ preset: [], install: [], port: [], template: ['static', 'plugin'], seconds: [1], waitSeconds: [0, 1] },
      ...{ width: [320, 800], height: [240, 600] },
      ...(/^(git_|project_create)/.test(toolName) && { url: [remote, `${folder}/none`, '', '--fuzz'] }),
      ...(/^settings_/.test(toolName) && { key: SETTINGS }),
      ...(/^agent_/.test(toolName) && { command: [...commands, FIXTURE_AGENT.args[0]] }),
      ...(/^(project_(open|browse|find|create)|git_clone|mcp_connect)$/.test(toolName) && { path: onDisk }),
      ...{
        terminal_write: { data: ['echo one\r', '\x03', '\x1b[', '', '\ud800'] },
        browser_cdp: { method: ['Page.getFrameTree', 'Runtime.evaluate', 'No.such', ''] },
        research_provider_set: { kind: ['searxng'] },
        plugin_install: { source: [...onDisk, site, 'http://['] },
        knowledge_add: { file: onDisk },
      }[toolName],
    };
    const aliases = { paths: 'path', oldPath: 'path', source: 'path', models: 'model', toCheckpointId: 'checkpointId' };
    return {
      fixed: (name, { description }) =>
        Object.hasOwn(fixed, name) ? fixed[name] : description?.endsWith('on the server') ? onDisk : undefined,
      real: (name) => (name === 'projectId' ? [projectId] : real[aliases[name] ?? name.replace(/Ids$/, 'Id')]),
      isNeeded: (name) => ['baseUrl', 'seconds', 'waitSeconds'].includes(name),
    };
  };
  return { berth, projectId, valuesFor, learn, repair };
}
