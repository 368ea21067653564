import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import { type Prisma, PrismaClient } from './generated/client.ts';

export type { Prisma };

/**
 * Prisma without interactive transactions. The adapter has one connection, so rolling one back would also
 * erase other callers' acknowledged writes. The array form is safe.
 */
export type Database = Omit<PrismaClient, '$transaction'> & {
  $transaction(operations: Prisma.PrismaPromise<unknown>[]): Promise<unknown[]>;
};

export function connectDatabase(file: string): Database {
  return new PrismaClient({ adapter: new PrismaBetterSqlite3({ url: `file:${file}` }), errorFormat: 'minimal' });
}
