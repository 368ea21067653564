import { Adapter } from './adapter.ts';
import { type Prisma, PrismaClient } from './generated/client.ts';

export type { Prisma };

/**
 * Prisma without interactive transactions. There is one connection, so every other caller would wait for
 * one, and a statement outside it that it awaits would never run. The array form is safe.
 */
export type Database = Omit<PrismaClient, '$transaction'> & {
  $transaction(operations: Prisma.PrismaPromise<unknown>[]): Promise<unknown[]>;
};

export function connectDatabase(file: string, onFailure: (error: unknown) => void = () => {}): Database {
  return new PrismaClient({ adapter: new Adapter(file, onFailure), errorFormat: 'minimal' });
}
