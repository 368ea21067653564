/** Converts one document. As a worker it cannot stall the server, and its memory is returned when it ends. */
import { once } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { imageSize } from 'image-size';
import type { ImageFiles, Job, Made, Picture } from './job.ts';
import { parse, rewrite, textOf, walk } from './parse.ts';

const IMAGE_TYPES = { docx: ['png', 'jpg', 'gif', 'bmp'], pdf: ['png', 'jpg', 'gif', 'bmp', 'webp', 'svg', 'avif'] };

function measure(data: Uint8Array): Picture | undefined {
  try {
    const { type = '', width, height } = imageSize(data);
    return { data, type, width, height };
  } catch {
    return undefined;
  }
}

async function convert(port: MessagePort, { markdown, format, paper, name }: Job): Promise<Made> {
  const root = parse(markdown);
  const wanted = new Set([...walk(root)].flatMap((node) => (node.type === 'image' ? [node.url] : [])));
  port.postMessage([...wanted]);
  const [files] = (await once(port, 'message')) as [ImageFiles];
  const pictures = new Map<string, Picture>();
  for (const [url, data] of files) {
    const picture = measure(data);
    if (picture && IMAGE_TYPES[format].includes(picture.type)) pictures.set(url, picture);
  }
  rewrite(root, (node) =>
    node.type === 'image' && !pictures.has(node.url) ? [{ type: 'text', value: `[${node.alt || 'image'}]` }] : [node],
  );
  const heading = root.children.find(({ type }) => type === 'heading');
  const make = format === 'pdf' ? (await import('./html.ts')).toPage : (await import('./docx.ts')).toDocx;
  return {
    content: await make(root, pictures, heading ? textOf(heading) : name, paper),
    leftOut: [...wanted].filter((url) => !pictures.has(url)).map((url) => url.slice(0, 200)),
  };
}

if (parentPort) parentPort.postMessage(await convert(parentPort, workerData));
