import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AsyncEntry } from '@napi-rs/keyring';
import { Mutex } from 'async-mutex';
import { writeAtomic } from '../../core/index.ts';
import { messageOf, ToolError } from '../../protocol/result.ts';

const PROBE_MS = 5000;

/** Secrets by name: in the OS keychain, or in a file that only the user can read where there is none. */
export class KeyStore {
  readonly file: string;
  private readonly writing = new Mutex();
  private readonly cache = new Map<string, string>();
  private probe: Promise<boolean> | undefined;

  constructor(private readonly home: string) {
    this.file = join(home, 'keys.json');
  }

  /** Where new secrets go. */
  async place(): Promise<'keychain' | 'file'> {
    this.probe ??= this.hasKeychain();
    return (await this.probe) ? 'keychain' : 'file';
  }

  async get(name: string): Promise<string | undefined> {
    // The file is read even beside a keychain: the key may have been saved over SSH, where there was none.
    const secret =
      this.cache.get(name) ??
      (await this.readFile()).get(name) ??
      (await this.inKeychain(name, (entry) => entry.getPassword()));
    if (secret) this.cache.set(name, secret);
    return secret ?? undefined;
  }

  async set(name: string, secret: string): Promise<void> {
    await this.inKeychain(name, (entry) => entry.setPassword(secret));
    await this.writeToFile(name, (await this.place()) === 'file' ? secret : undefined);
    this.cache.set(name, secret);
  }

  async delete(name: string): Promise<void> {
    await this.inKeychain(name, (entry) => entry.deletePassword());
    await this.writeToFile(name, undefined);
    this.cache.delete(name);
  }

  private async hasKeychain(): Promise<boolean> {
    if (process.env.BERTH_KEY_STORE === 'file') return false;
    try {
      await (await this.entry('probe')).getPassword(AbortSignal.timeout(PROBE_MS));
      return true;
    } catch {
      return false;
    }
  }

  private async entry(name: string): Promise<AsyncEntry> {
    const { AsyncEntry } = await import('@napi-rs/keyring');
    const folder = createHash('sha256').update(this.home).digest('hex').slice(0, 12);
    // Linux's other store, the kernel keyring, forgets everything at a restart.
    return new AsyncEntry('Berth', `${folder}:${name}`, { linux: { store: 'secret-service' } });
  }

  private async inKeychain<Value>(
    name: string,
    use: (entry: AsyncEntry) => Promise<Value>,
  ): Promise<Value | undefined> {
    if ((await this.place()) === 'file') return undefined;
    try {
      return await use(await this.entry(name));
    } catch (error) {
      throw new ToolError('TOOL_FAILED', `The keychain refused: ${messageOf(error)}. Unlock it, then retry.`);
    }
  }

  private async readFile(): Promise<Map<string, string>> {
    if (!existsSync(this.file)) return new Map();
    const text = await readFile(this.file, 'utf8');
    try {
      return new Map(Object.entries(JSON.parse(text)));
    } catch {
      // The parser's own message quotes the text, keys included.
      throw new ToolError(
        'TOOL_FAILED',
        `${this.file} is not valid JSON. Repair it, or delete it and enter the keys again.`,
      );
    }
  }

  private writeToFile(name: string, secret: string | undefined): Promise<void> {
    return this.writing.runExclusive(async () => {
      const secrets = await this.readFile();
      if (secret !== undefined) secrets.set(name, secret);
      else if (!secrets.delete(name)) return;
      await writeAtomic(this.file, JSON.stringify(Object.fromEntries(secrets)), 0o600);
    });
  }
}
