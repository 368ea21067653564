import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../protocol/result.ts';
import { decode } from '../../editor/index.ts';
import type { Extracted, Format } from './extract.ts';

const MAX_CHARACTERS = 10_000_000;
/** Word keeps an encrypted document, like a `.doc`, in a compound file and not in a zip archive. */
const COMPOUND_FILE = 'd0cf11e0';

async function markdownOf(html: string): Promise<string> {
  const { default: Turndown } = await import('turndown');
  const turndown = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced' })
    .remove(['script', 'style', 'noscript', 'template'])
    .addRule('pictures', { filter: 'img', replacement: () => '' })
    .addRule('cells', { filter: ['td', 'th'], replacement: (text) => ` ${text.trim().replace(/\s+/g, ' ')} |` })
    .addRule('rows', { filter: 'tr', replacement: (cells) => `\n|${cells}\n` });
  // The text is searched and quoted, never rendered, so `snake_case` must stay as it is.
  turndown.escape = (text: string): string => text;
  return turndown.turndown(html);
}

async function read(format: Format, bytes: Buffer): Promise<Extracted> {
  if (format === 'pdf') return (await import('./pdf.ts')).readPdf(bytes);
  if (format === 'docx') {
    if (bytes.toString('hex', 0, 4) === COMPOUND_FILE)
      return { refusal: 'is encrypted, or in the old Word format. Save it as .docx without a password.' };
    const { default: mammoth } = await import('mammoth');
    const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
    return { text: await markdownOf((await mammoth.convertToHtml({ buffer: bytes }, { convertImage })).value) };
  }
  const decoded = await decode(bytes);
  if (!decoded) return { refusal: 'is not text. Add Markdown, text, HTML, PDF, DOCX or CSV.' };
  return { text: format === 'html' ? await markdownOf(decoded.text) : decoded.text.replace(/\r\n?/g, '\n') };
}

function checked(result: Extracted): Extracted {
  if ('refusal' in result) return result;
  if (!result.text.trim()) return { refusal: 'holds no text.' };
  if (result.text.length <= MAX_CHARACTERS) return result;
  return { refusal: `holds over ${MAX_CHARACTERS.toLocaleString('en')} characters. Split it into smaller files.` };
}

const { format, bytes, memoryLimit }: { format: Format; bytes: Uint8Array; memoryLimit: number } = workerData;
// What an archive unpacks to lies outside the heap, which is all that a worker's own limit covers.
setInterval(() => {
  if (process.memoryUsage().external > memoryLimit) throw new Error('it unpacks to too much');
}, 100);
parentPort?.postMessage(
  await read(format, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)).then(checked, (error: unknown) => ({
    refusal: `is damaged, or not a ${format.toUpperCase()} file (${messageOf(error).split(/ : |\n/)[0]}).`,
  })),
);
