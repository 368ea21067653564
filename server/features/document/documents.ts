import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { unescape as decodePercent } from 'node:querystring';
import { Worker } from 'node:worker_threads';
import type { Core, ToolContext } from '../../core/index.ts';
import { messageOf, ToolError } from '../../protocol/result.ts';
import type { Browser, LivePage } from '../browser/index.ts';
import type { Editor } from '../editor/index.ts';
import type { Projects } from '../project/index.ts';
import { withThrowawayTab } from '../research/index.ts';
import type { ImageFiles, Job, Made } from './job.ts';

export interface DocumentServices {
  projects: Projects;
  editor: Editor;
  browser: Browser;
}

interface Export {
  projectId: string;
  path: string;
  source?: string | undefined;
  markdown?: string | undefined;
  paper: Job['paper'];
  overwrite: boolean;
}

const MAX_CHARACTERS = 1_000_000;
const MAX_IMAGE_BYTES = 25 * 1024 * 1024;

async function print({ cdp, frameId }: LivePage, html: string): Promise<Buffer> {
  await cdp.send('Page.setDocumentContent', { frameId, html });
  const { data } = await cdp.send('Page.printToPDF', {
    preferCSSPageSize: true,
    printBackground: true,
    generateTaggedPDF: true,
    generateDocumentOutline: true,
  });
  return Buffer.from(data, 'base64');
}

/** Turns Markdown into a PDF or DOCX file of the project. */
export class Documents {
  constructor(
    private readonly core: Core,
    private readonly services: DocumentServices,
  ) {}

  async export(asked: Export, context: ToolContext): Promise<{ path: string; bytes: number; leftOut: string[] }> {
    const { projects, editor, browser } = this.services;
    const { projectId, paper, overwrite } = asked;
    const { path, absolute } = await projects.resolve(projectId, asked.path);
    if (!overwrite && (await stat(absolute).catch(() => undefined)))
      throw new ToolError('CONFLICT', `${path} already exists. Choose another name, or set overwrite.`);
    const { markdown, folder } = await this.sourceOf(asked, context);
    if (markdown.length > MAX_CHARACTERS)
      throw new ToolError('LIMIT_EXCEEDED', 'The Markdown is over 1,000,000 characters. Split it.');
    const format = /\.pdf$/i.test(asked.path) ? 'pdf' : 'docx';
    const job: Job = { markdown, format, paper, name: posix.parse(path).name };
    context.progress({ message: 'Converting the Markdown' });
    const { content, leftOut } = await this.convert(job, context, (urls) =>
      this.images(projectId, folder, urls, context),
    );
    if (format === 'pdf') context.progress({ message: 'Printing the pages' });
    const bytes =
      typeof content === 'string'
        ? await withThrowawayTab(browser, projectId, context, (tabId) =>
            browser.use(tabId, context, (page) => print(page, content), { restore: false }),
          )
        : Buffer.from(content);
    const { caller, signal } = context;
    const write = { path, text: bytes, baseVersion: overwrite ? undefined : null };
    await editor.write(projectId, [write], { caller, signal, label: 'Export' });
    return { path, bytes: bytes.length, leftOut };
  }

  private async sourceOf(
    { projectId, source, markdown }: Export,
    context: ToolContext,
  ): Promise<{ markdown: string; folder: string }> {
    if (source === undefined) return { markdown: markdown ?? '', folder: '' };
    const { path } = await this.services.projects.resolve(projectId, source);
    await context.authorize({ paths: [path] }, ['read']);
    return { markdown: await this.services.editor.currentText(projectId, path), folder: posix.dirname(path) };
  }

  private async convert(
    job: Job,
    { signal }: ToolContext,
    load: (urls: string[]) => Promise<ImageFiles>,
  ): Promise<Made> {
    const worker = new Worker(this.core.paths.entry('document'), { workerData: job });
    const next = <Message>(): Promise<Message> =>
      once(worker, 'message', { signal }).then(
        ([message]) => message,
        (error: unknown) => {
          const cause = error instanceof RangeError ? 'It is nested too deeply.' : messageOf(error);
          throw new ToolError('TOOL_FAILED', `The Markdown could not be converted. ${cause}`);
        },
      );
    try {
      worker.postMessage(await load(await next()));
      return await next();
    } finally {
      void worker.terminate();
    }
  }

  /** Only files of the project that the caller may read: an address on the web could carry text away. */
  private async images(projectId: string, folder: string, urls: string[], context: ToolContext): Promise<ImageFiles> {
    const files: ImageFiles = new Map();
    let total = 0;
    for (const url of urls.filter((each) => !/^([a-z][\w+.-]*:|\/\/)/i.test(each))) {
      const given = posix.join(url.startsWith('/') ? '.' : folder, decodePercent(url.replace(/[?#].*/, '')));
      const file = await this.services.projects.resolve(projectId, given).catch(() => undefined);
      const stats = file && (await stat(file.absolute).catch(() => undefined));
      if (!file || !stats?.isFile() || !context.mayRead(file.path)) continue;
      total += stats.size;
      if (total > MAX_IMAGE_BYTES) throw new ToolError('LIMIT_EXCEEDED', 'The images are over 25 MB. Shrink them.');
      files.set(url, await readFile(file.absolute));
    }
    return files;
  }
}
