import type { Database, ToolContext } from '../../core/index.ts';
import { type Caller, isDelegate } from '../../protocol/caller.ts';

/** Called before a delegate's write. What it returns is called after, and lists the errors that the write introduced. */
export type DelegateWriteHook = (write: {
  projectId: string;
  paths: string[];
  context: ToolContext;
}) => Promise<() => Promise<string[]>>;

const FORGET_AFTER_MS = 90 * 24 * 60 * 60 * 1000;

/** The version of each file that a delegate last read or wrote, which stands in for a `baseVersion` that it leaves out. */
export class SeenVersions {
  private isPruned = false;

  constructor(private readonly db: Database) {}

  async get(caller: Caller, path: string): Promise<string | undefined> {
    if (!isDelegate(caller)) return undefined;
    return (await this.db.seenVersion.findUnique({ where: { callerId_path: { callerId: caller.id, path } } }))?.version;
  }

  async set(caller: Caller, path: string, version: string | null): Promise<void> {
    if (!isDelegate(caller)) return;
    const key = { callerId: caller.id, path };
    if (version === null) await this.db.seenVersion.deleteMany({ where: key });
    else
      await this.db.seenVersion.upsert({
        where: { callerId_path: key },
        create: { ...key, version },
        update: { version },
      });
    if (this.isPruned) return;
    this.isPruned = true;
    await this.db.seenVersion.deleteMany({ where: { updatedAt: { lt: new Date(Date.now() - FORGET_AFTER_MS) } } });
  }
}
