import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeAtomic } from '../../../core/index.ts';

/** What Chromium has no switch for. */
const PREFERENCES = {
  // It would offer what was typed into forms again, in a list that the user cannot see but an agent could pick from.
  autofill: { profile_enabled: false, credit_card_enabled: false },
  credentials_enable_service: false,
  // Berth keeps the history, and could not clear a second one.
  history: { saving_disabled: true },
};

/** Writes them into a profile that is not running. */
export async function setPreferences(userDataDir: string): Promise<void> {
  const file = join(userDataDir, 'Default', 'Preferences');
  // Chromium, too, starts afresh from a file that is missing or damaged.
  const saved: object = await readFile(file, 'utf8')
    .then(JSON.parse)
    .catch(() => ({}));
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeAtomic(file, JSON.stringify({ ...saved, ...PREFERENCES }), 0o600);
}
