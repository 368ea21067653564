import { PAGE_BREAK } from '../text/chunks.ts';
import type { Extracted } from './extract.ts';

export async function readPdf(bytes: Buffer): Promise<Extracted> {
  // pdf.js makes a DOMMatrix as it loads, for drawing. Given its own worker's code, it runs on this thread.
  Object.assign(globalThis, { DOMMatrix: class {} });
  // @ts-expect-error: the worker's code has no types.
  Object.assign(globalThis, { pdfjsWorker: await import('pdfjs-dist/legacy/build/pdf.worker.mjs') });
  const { getDocument } = await import('pdfjs-dist/legacy/build/pdf.mjs');
  const task = getDocument({ data: new Uint8Array(bytes), isEvalSupported: false, useWasm: false, verbosity: 0 });
  const pdf = await task.promise.catch((error: Error) => {
    if (error.name !== 'PasswordException') throw error;
  });
  if (!pdf) return { refusal: 'is encrypted. Save a copy without a password, and add that.' };
  const pages: string[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
    pages.push(text.replaceAll(PAGE_BREAK, ' '));
    page.cleanup();
  }
  if (pages.some((text) => text.trim())) return { text: pages.join(`\n${PAGE_BREAK}`) };
  return { refusal: 'has no text that can be read: it looks scanned. Run it through OCR, and add the result.' };
}
