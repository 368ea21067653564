import { createHash, randomBytes } from 'node:crypto';

/** A short id that says what it names, as in `tab_3f9a1c07d2`. */
export function newId(kind: string): string {
  return `${kind}_${randomBytes(5).toString('hex')}`;
}

/** An unguessable string that is safe in a URL and never starts with a dash. */
export function newSecret(): string {
  return randomBytes(24).toString('hex');
}

/** What is stored in place of a secret. It is random, so a fast hash is enough. */
export function hashSecret(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}
