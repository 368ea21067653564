import { readFile, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { brotliCompress, constants } from 'node:zlib';
import { filesUnder } from './step.ts';

/** Quality 11 saves another 8% and takes twenty times as long. */
const QUALITY = 9;

/** Writes a Brotli copy beside each text file, so that the server never compresses. */
export async function compress(folder: string): Promise<void> {
  const files = filesUnder(folder).filter((file) => /\.(js|css|html|svg|json|ttf)$/.test(file));
  const options = { params: { [constants.BROTLI_PARAM_QUALITY]: QUALITY } };
  await Promise.all(
    files.map(async (file) => writeFile(`${file}.br`, await promisify(brotliCompress)(await readFile(file), options))),
  );
}
