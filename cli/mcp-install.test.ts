import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'smol-toml';
import { BIN, runCli, scratchFolder } from '../server/testing/index.ts';

async function install(client: string, files = {}, ...flags: string[]) {
  const home = scratchFolder(files);
  const run = () => runCli(['mcp', 'install', client, ...flags], { HOME: home });
  return { home, run, result: await run(), read: (path) => readFileSync(join(home, path), 'utf8') };
}

test('other settings stay, the earlier file is kept, and a second run changes nothing', async () => {
  const before = JSON.stringify({ theme: 'dark', mcpServers: { other: { command: 'other' } } }, null, 2);
  const { home, read, run } = await install('claude', { '.claude.json': before }, '--tools', 'browser');
  expect(JSON.parse(read('.claude.json'))).toEqual({
    theme: 'dark',
    mcpServers: {
      other: { command: 'other' },
      berth: { type: 'stdio', command: process.execPath, args: [BIN, 'mcp', '--tools', 'browser'] },
    },
  });
  expect((await run()).stdout).toContain('already');
  expect(
    readdirSync(home)
      .filter((name) => name.endsWith('.bak'))
      .map(read),
  ).toEqual([before]);
});

test('a file with a BOM, CRLF and comments keeps its comments and line endings', async () => {
  const path = '.config/opencode/opencode.jsonc';
  const { read } = await install('opencode', { [path]: '\uFEFF{\r\n  // my model\r\n  "model": "a/b",\r\n}\r\n' });
  expect(read(path)).toMatch(/\/\/ my model\r\n.*"type": "local"/s);
  expect(read(path)).not.toMatch(/[^\r]\n/);
});

test("in TOML only Berth's own tables are replaced", async () => {
  const path = '.codex/config.toml';
  const before =
    '# mine\nmodel = "x"\n\n[mcp_servers.berth]\ncommand = "old"\n[mcp_servers.berth.env]\nOLD = "1"\n\n[mcp_servers.berthe]\ncommand = "kept" # note\n';
  const { read } = await install('codex', { [path]: before });
  expect(read(path)).toMatch(/^# mine\n.*"kept" # note/s);
  expect(parse(read(path))).toEqual({
    model: 'x',
    mcp_servers: {
      berthe: { command: 'kept' },
      berth: { command: process.execPath, args: [BIN, 'mcp'], tool_timeout_sec: 600 },
    },
  });
});

test('a new file is private, and a linked one stays a link', async () => {
  expect(statSync(join((await install('gemini')).home, '.gemini/settings.json')).mode & 0o777).toBe(0o600);
  const home = scratchFolder({ 'dotfiles/claude.json': '{}' });
  symlinkSync('dotfiles/claude.json', join(home, '.claude.json'));
  await runCli(['mcp', 'install', 'claude'], { HOME: home });
  expect(lstatSync(join(home, '.claude.json')).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(home, 'dotfiles/claude.json'), 'utf8')).toContain('berth');
});

test('a file that does not parse is left alone, with the reason', async () => {
  const { result, read } = await install('cursor', { '.cursor/mcp.json': '{\n"mcpServers": {' });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('line 2') });
  expect(read('.cursor/mcp.json')).toBe('{\n"mcpServers": {');
});
