import { copyFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { ToolError } from '../../../protocol/result.ts';
import type { Projects } from '../../project/index.ts';
import type { PageDocument } from '../tab/document.ts';
import type { Visit } from '../tab/visit.ts';
import { beyondControl, CONTROL, READ } from '../trust/access.ts';
import { inspect, reach } from './aim.ts';
import { click } from './pointer.ts';

const MAX_UPLOAD_BYTES = 1024 ** 3;
/** How long after a click the page may take to ask for a file. */
const CHOOSER_MS = 2000;

/** Gives project files to pages. Chromium reads a file when the page does, so it gets a copy that cannot be swapped. */
export class Uploads {
  constructor(private readonly projects: Projects) {}

  async upload(visit: Visit, ref: string | undefined, paths: string[], givenProjectId?: string): Promise<void> {
    const projectId = givenProjectId ?? visit.tab.projectId;
    if (!projectId) throw new ToolError('VALIDATION_ERROR', 'This tab belongs to no project. Give a projectId.');
    const files = await this.copy(visit, projectId, paths);
    const target = ref ? await reach(visit, ref) : undefined;
    const facts = target && (await inspect(visit, target));
    if (target && facts?.kind === 'file') {
      if (files.length > 1 && !facts.isMultiple) throw new ToolError('VALIDATION_ERROR', `${ref} takes one file.`);
      const { document, id } = target;
      await this.confirm(visit, document, paths);
      // A click on the field may have asked for the file that it now gets.
      if (visit.tab.fileChooser) await visit.around.browser.chooseFiles(visit.page.tabId, []);
      await document.withElement(id, (objectId) => document.cdp.send('DOM.setFileInputFiles', { files, objectId }));
      await visit.settle(document);
      return;
    }
    if (target) await click(visit, target);
    const endsAt = performance.now() + (target ? CHOOSER_MS : 0);
    while (!visit.page.fileChooser && performance.now() < endsAt)
      await visit.loading.nextChange(endsAt - performance.now());
    const chooser = visit.page.fileChooser;
    const document = visit.documents.current(chooser?.frameId ?? '');
    if (!document)
      throw new ToolError('CONFLICT', 'The page is not asking for a file. Give the ref of its file field or button.');
    await this.confirm(visit, document, paths);
    if (visit.page.fileChooser !== chooser)
      throw new ToolError('CONFLICT', 'The page no longer asks for that file. Retry.');
    await visit.around.browser.chooseFiles(visit.page.tabId, files);
    await visit.settle(document);
  }

  /** A page can send a file the moment it has it. */
  private async confirm(visit: Visit, document: PageDocument, paths: string[]): Promise<void> {
    const summary = `Upload ${paths.join(', ')}.`;
    await visit.access.authorize(await document.address(), CONTROL, (site) =>
      beyondControl('site-action', site, { summary }),
    );
    visit.checkMayAct();
    await document.call('watch');
  }

  private async copy(visit: Visit, projectId: string, paths: string[]): Promise<string[]> {
    const copies: string[] = [];
    for (const given of paths) {
      const { absolute, path } = await this.projects.resolve(projectId, given);
      await visit.context.authorize({ paths: [path] }, READ);
      if ((await this.projects.resolve(projectId, given)).absolute !== absolute) {
        throw new ToolError('CONFLICT', `${given} was moved meanwhile. Retry.`);
      }
      const file = await stat(absolute).catch(() => undefined);
      if (!file) throw new ToolError('NOT_FOUND', `There is no file ${given} in the project.`);
      if (!file.isFile()) throw new ToolError('VALIDATION_ERROR', `${given} is not a file. Name each file to upload.`);
      if (file.size > MAX_UPLOAD_BYTES)
        throw new ToolError('LIMIT_EXCEEDED', `${given} is over 1 GiB, the most for an upload.`);
      const copy = await visit.around.browser.uploads.place(visit.page.tabId, basename(given));
      await copyFile(absolute, copy);
      copies.push(copy);
    }
    return copies;
  }
}
