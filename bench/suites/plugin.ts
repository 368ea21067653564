// Installing a plugin's archive at the limit on entries, against the system's tar unpacking it.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { BIN, race, type Suite, scratchFolder, startBerth } from '../lib/index.ts';

const FILES = 1990;
const execute = promisify(execFile);

export const run: Suite = async () => {
  const berth = await startBerth(scratchFolder());
  const folder = scratchFolder();
  const manifest = { id: 'large', name: 'Large', version: '1.0.0', entry: '0.html' };
  writeFileSync(join(folder, 'plugin.json'), JSON.stringify(manifest));
  for (let index = 0; index < FILES; index++)
    writeFileSync(join(folder, `${index}.html`), randomBytes(5000).toString('hex'));
  const source = join(scratchFolder(), 'large.tgz');
  await execute(process.execPath, [BIN, 'plugin', 'pack', folder, '--output', source], { env: berth.env });
  const times = await race(
    {
      berth: () => berth.call('plugin_install', { source }),
      floor: () => execute('tar', ['-xzf', source, '-C', scratchFolder()]),
    },
    5,
  );
  return [
    {
      measure: 'Installing a plugin of 1,990 files and 20 MB',
      unit: 'ms',
      berth: times.berth,
      against: { name: 'tar -xzf', value: times.floor },
    },
  ];
};
