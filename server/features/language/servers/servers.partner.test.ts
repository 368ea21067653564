import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { beforeAll, describe, expect, jest, test } from '@jest/globals';
import { startBerth, type TestBerth, writeFiles } from '../../../testing/index.ts';
import { condaPartner, debianPartner } from '../../../testing/partners.ts';

jest.setTimeout(600_000);

let berth: TestBerth;
beforeAll(async () => {
  debianPartner('/usr/bin/cargo', 'cargo-web');
  debianPartner('/usr/lib/rustlib/src/rust', 'rust-web-src');
  const rust = dirname(debianPartner('/usr/bin/rust-analyzer', 'rust-web-analyzer'));
  const PATH = [condaPartner('gopls'), condaPartner('go-nocgo'), rust, '/bin'].join(delimiter);
  berth = await startBerth({ env: { PATH, GOPROXY: 'off', GOFLAGS: '-modcacherw', CARGO_NET_OFFLINE: 'true' } });
});

const check = (projectId, path?) => berth.call('workspace_diagnostics', { projectId, path, waitSeconds: 300 });

async function problems(projectId, path?) {
  const { diagnostics, complete, reason } = await check(projectId, path);
  expect({ complete, reason }).toEqual({ complete: true });
  return diagnostics.map((each) => `${each.path}:${each.line} ${each.severity}`);
}

/** In each, `main` calls `size` on line 4 and takes it for text. `late` has a mistake that only a second tool finds. */
const LANGUAGES = [
  {
    serverId: 'gopls',
    manifest: { 'go.mod': 'module example.test/a\n\ngo 1.21\n' },
    main: ['main.go', 'package main\n\nfunc main() {\n\tvar name string = size()\n\tprintln(name)\n}\n'],
    lib: ['lib é.go', 'package main\r\n\r\nfunc size() int { return 1 }\r\n'],
    fixed: 'package main\n\nfunc size() string { return "1" }\n',
    late: ['package main\n\nfunc size() string { a := "1"; a = a; return a }\n', 'warning'],
    edit: { oldText: 'size()', newText: 'size(by int)' },
  },
  {
    serverId: 'rust-analyzer',
    manifest: { 'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n' },
    main: ['src/main.rs', 'mod other;\n\nfn main() {\n    let _name: String = other::size();\n}\n'],
    lib: ['src/other.rs', '// é\r\n\r\npub fn size() -> i32 { 1 }\r\n'],
    fixed: '\n\npub fn size() -> String { String::new() }\n',
    late: ['\n\npub fn size() -> String { let a = String::new(); drop(a); a }\n', 'error'],
    edit: { oldText: 'size()', newText: 'size(_by: i32)' },
  },
];

describe.each(LANGUAGES)(
  '$serverId',
  ({ serverId, manifest, main: [main, mainText], lib: [lib, libText], ...texts }) => {
    let projectId: string;
    let path: string;
    beforeAll(async () => {
      ({ projectId, path } = await berth.openProject({ ...manifest, [main]: mainText, [lib]: libText }));
    });

    test('starts once allowed, and its very first answer is whole', async () => {
      expect((await check(projectId)).reason).toContain('starts only once you allow it');
      await berth.call('language_allow', { projectId, serverId });
      expect(await problems(projectId)).toEqual([`${main}:4 error`]);
    });

    test('finds definitions, references and symbols straight after a start', async () => {
      await berth.call('language_restart', { projectId });
      const target = { projectId, path: main, line: 4, symbol: 'size' };
      expect(await berth.call('workspace_definition', target)).toMatchObject({
        locations: [{ path: lib, line: 3 }],
        type: expect.stringContaining('size()'),
      });
      expect((await berth.call('workspace_references', target)).locations).toHaveLength(2);
      expect((await berth.call('workspace_symbols', { projectId, query: 'size' })).symbols).toMatchObject([
        { name: 'size', kind: 'function', path: lib },
      ]);
    });

    test('renames across files', async () => {
      const rename = { projectId, path: lib, line: 3, symbol: 'size', newName: 'amount' };
      const { groupId } = await berth.call('workspace_rename_symbol', rename);
      expect(readFileSync(join(path, lib), 'utf8')).toBe(libText.replace('size', 'amount'));
      expect(readFileSync(join(path, main), 'utf8')).toContain('amount()');
      await berth.call('history_undo', { groupId });
    });

    test('answers for the disk as it is at the moment of asking', async () => {
      writeFiles(path, { [lib]: texts.late[0] });
      expect(await problems(projectId)).toEqual([`${lib}:3 ${texts.late[1]}`]);
      writeFiles(path, { [lib]: texts.fixed });
      expect(await problems(projectId)).toEqual([]);
    });

    test("an agent's edit returns the error that it brought into another file", async () => {
      const agent = await berth.delegate(projectId, 'auto');
      const { newErrors } = await agent.call('workspace_edit_file', { projectId, path: lib, edits: [texts.edit] });
      expect(newErrors).toContainEqual(expect.stringContaining(`${main}:4:`));
    });

    test('a project that it cannot load is never called clean', async () => {
      const [name] = Object.keys(manifest);
      const broken = await berth.openProject({ [name]: 'not a manifest', [main]: mainText, [lib]: libText });
      await berth.call('language_allow', { projectId: broken.projectId, serverId });
      const { complete, diagnostics, reason } = await check(broken.projectId);
      expect(complete && diagnostics.length === 0).toBe(false);
      expect(reason ?? '').not.toContain('Time ran out');
    });
  },
);
