import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, jest, test } from '@jest/globals';
import { ScriptedModel } from '../../features/model/testing/scripted-model.ts';
import { defer, scratchFolder, startBerth, type TestBerth, writeFiles } from '../../testing/index.ts';
import { condaPartner, npmPartner } from '../../testing/partners.ts';

jest.setTimeout(600_000);
let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

/** The conformance runner cannot send a token, so this relay adds one. Host and Origin pass as they are. */
async function withToken(url: string, token: string): Promise<string> {
  const relay = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const upstream = request(url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(upstream.on('error', () => outgoing.destroy()));
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  defer(() => relay.close().closeAllConnections());
  return `http://127.0.0.1:${relay.address().port}/mcp`;
}

test.each(['server-initialize', 'ping', 'tools-list', 'logging-set-level', 'dns-rebinding-protection'])(
  'the conformance scenario %s passes',
  async (scenario) => {
    const { url, token } = await berth.call('mcp_client_create', {
      name: scenario,
      projectId: (await berth.openProject()).projectId,
    });
    const runner = join(npmPartner('@modelcontextprotocol/conformance@0.1.16'), 'conformance');
    const args = [runner, 'server', '--url', await withToken(url, token), '--scenario', scenario];
    const { stdout } = await promisify(execFile)(join(condaPartner('nodejs=24'), 'node'), args, {
      cwd: scratchFolder(),
      env: { NO_COLOR: '1' },
    });
    expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  },
);

async function servePage(): Promise<string> {
  const site = createServer((_, response) => response.end('Hello'));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  defer(() => site.close().closeAllConnections());
  return `http://127.0.0.1:${site.address().port}/`;
}

test('OpenCode, set up by berth mcp install, edits a file and opens a tab once the user allows it', async () => {
  const model = await ScriptedModel.start();
  defer(() => model.close());
  const { path } = await berth.openProject({ 'a.txt': 'one\n' });
  const provider = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: model.baseUrl, apiKey: 'unused' },
    models: { scripted: {} },
  };
  writeFiles(berth.env.HOME, {
    '.config/opencode/opencode.json': JSON.stringify({
      model: 'test/scripted',
      autoupdate: false,
      share: 'disabled',
      provider: { test: provider },
    }),
  });
  expect((await berth.cli(['mcp', 'install', 'opencode'])).exitCode).toBe(0);
  model.script(
    { calls: [['berth_workspace_edit_file', { path: 'a.txt', edits: [{ oldText: 'one', newText: 'two' }] }]] },
    { calls: [['berth_browser_open', { url: await servePage() }]] },
    'All done',
  );
  const env = {
    ...berth.env,
    PWD: path,
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
  };
  const run = promisify(execFile)(join(npmPartner('opencode-ai@1.19'), 'opencode'), ['run', '--title', 'Test', 'Go'], {
    cwd: path,
    env,
  });
  run.child.stdin.end();
  defer(() => run.child.kill());
  const asked = [];
  for (const _ of [1, 2, 3]) asked.push((await berth.answer(true)).toolName);
  expect((await run).stdout).toContain('All done');
  expect(asked).toEqual(['mcp_connect', 'workspace_edit_file', 'browser_open']);
  expect(readFileSync(join(path, 'a.txt'), 'utf8')).toBe('two\n');
  expect(model.heard.at(-1).raw).toMatch(/tab tab_\w+/);
});
