// Copies folders from one working tree to the same places in another: <from> <to> <folder>…
// It is a process of its own, since tens of thousands of copies would crowd out the server's other file work.
import { constants, cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const [from = '', to = '', ...folders] = process.argv.slice(2);
try {
  for (const folder of folders) {
    rmSync(join(to, folder), { recursive: true, force: true });
    const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
    cpSync(join(from, folder), join(to, folder), options);
  }
} catch (error) {
  process.stderr.write(String(error));
  process.exitCode = 1;
}
