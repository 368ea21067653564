import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeAtomic } from '../../../core/index.ts';

/**
 * Chromium would keep what is typed into forms and offer it again, in a list that the user cannot see in a streamed
 * page but an agent could pick from. It has no switch for that, only the profile's preferences.
 */
export async function turnOffAutofill(userDataDir: string): Promise<void> {
  const file = join(userDataDir, 'Default', 'Preferences');
  // Chromium, too, starts afresh from a file that is missing or damaged.
  const saved: { autofill?: object } = await readFile(file, 'utf8')
    .then(JSON.parse)
    .catch(() => ({}));
  const autofill = { ...saved.autofill, profile_enabled: false, credit_card_enabled: false };
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeAtomic(file, JSON.stringify({ ...saved, autofill, credentials_enable_service: false }), 0o600);
}
