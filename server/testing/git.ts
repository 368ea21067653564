import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { TestBerth } from './berth.ts';
import { scratchFolder, writeFiles } from './scratch.ts';

type Files = Record<string, string | Uint8Array>;

/** A real repository, worked on as its user would from a terminal. */
export class TestRepository {
  constructor(readonly path: string) {}

  /** A repository on `main` with an identity, and a first commit if there are files. */
  static create(files: Files = {}): TestRepository {
    const repository = new TestRepository(scratchFolder());
    repository.git('init', '--quiet', '--initial-branch=main');
    repository.identify();
    if (Object.keys(files).length > 0) repository.commit('First', files);
    return repository;
  }

  identify(): void {
    writeFileSync(join(this.path, '.git/config'), '[user]\nname = Tester\nemail = tester@example.com\n', { flag: 'a' });
  }

  git(...args: string[]): string {
    const env = {
      PATH: process.env.PATH,
      GIT_CONFIG_GLOBAL: devNull,
      GIT_CONFIG_NOSYSTEM: '1',
    } as Partial<NodeJS.ProcessEnv>;
    return execFileSync('git', args, {
      cwd: this.path,
      env: env as NodeJS.ProcessEnv,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  write(files: Files): void {
    writeFiles(this.path, files);
  }

  read(path: string): string {
    return readFileSync(join(this.path, path), 'utf8');
  }

  commit(message: string, files: Files = {}): void {
    this.write(files);
    this.git('add', '--all');
    this.git('commit', '--quiet', '--message', message);
  }

  /** Writes a shell script that can be run, and returns its full path. */
  script(path: string, body: string): string {
    writeFileSync(join(this.path, path), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    return join(this.path, path);
  }
}

export async function openRepository(
  berth: TestBerth,
  files: Files = {},
): Promise<{ repository: TestRepository; projectId: string; spaceId: string }> {
  const repository = TestRepository.create(files);
  return { repository, ...(await berth.call('project_open', { path: repository.path })) };
}
