import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import type { SqlDriverAdapter, SqlQueryable } from '@prisma/driver-adapter-utils';
import { Mutex } from 'async-mutex';

type Runner = <Value>(statement: () => Promise<Value>) => Promise<Value>;

function runThrough(queryable: SqlQueryable, run: Runner): void {
  const queryRaw = queryable.queryRaw.bind(queryable);
  const executeRaw = queryable.executeRaw.bind(queryable);
  queryable.queryRaw = (query) => run(() => queryRaw(query));
  queryable.executeRaw = (query) => run(() => executeRaw(query));
}

/**
 * Prisma's adapter has one connection, and lets other callers' statements into an open transaction. They would be
 * acknowledged and then undone with it, as on a full disk. Here they wait for its end.
 */
export class Adapter extends PrismaBetterSqlite3 {
  constructor(
    file: string,
    private readonly onFailure: (error: unknown) => void,
  ) {
    super({ url: `file:${file}` });
  }

  override async connect(): Promise<SqlDriverAdapter> {
    const adapter = await super.connect();
    const begin = adapter.startTransaction.bind(adapter);
    const turn = new Mutex();
    const report: Runner = (statement) =>
      statement().catch((error: unknown) => {
        this.onFailure(error);
        throw error;
      });
    runThrough(adapter, async (statement) => {
      while (turn.isLocked()) await turn.waitForUnlock();
      return report(statement);
    });
    adapter.startTransaction = async (level) => {
      const release = await turn.acquire();
      const transaction = await begin(level).catch((error: unknown) => {
        release();
        throw error;
      });
      const commit = transaction.commit.bind(transaction);
      const rollback = transaction.rollback.bind(transaction);
      runThrough(transaction, report);
      transaction.commit = () => commit().finally(release);
      transaction.rollback = async () => {
        // Prisma sends none after a COMMIT that failed, which can leave the transaction open.
        await transaction.executeRaw({ sql: 'ROLLBACK', args: [], argTypes: [] }).catch(() => {});
        await rollback().finally(release);
      };
      return transaction;
    };
    return adapter;
  }
}
