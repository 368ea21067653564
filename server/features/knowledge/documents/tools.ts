import { readFile, stat } from 'node:fs/promises';
import * as z from 'zod';
import { type Core, defineTool } from '../../../core/index.ts';
import { ReferenceDocument } from '../../../protocol/agents/knowledge.ts';
import { isConverted, isDocumentPath, MAX_DOCUMENT_BYTES } from '../../../protocol/agents/knowledge-paths.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Id, Name, Nothing, ProjectId, ProjectPath } from '../../../protocol/schemas.ts';
import { type Driver, untrusted } from '../../driver/index.ts';
import { absolutePath, type Projects } from '../../project/index.ts';
import type { Documents } from './documents.ts';
import { extract } from './extract.ts';

const READING_MS = 150_000;
const Place = {
  projectId: ProjectId.optional(),
  library: z.boolean().default(false).describe('Add it to the library that all projects share'),
};

export function documentTools(core: Core, documents: Documents, projects: Projects, driver: Driver) {
  const ownerOf = ({ projectId, library }: { projectId?: string | undefined; library: boolean }): string | null => {
    if (library) return null;
    if (projectId) return projects.get(projectId).projectId;
    throw new ToolError('VALIDATION_ERROR', 'Name a project, or add it to the library.');
  };
  const textOf = async (projectId: string, path: string, signal: AbortSignal): Promise<string> => {
    const document = (await documents.list(projectId)).find((each) => each.path === path);
    if (document) return readFile(documents.fileOf(document.documentId), 'utf8');
    const file = isConverted(path) ? (await projects.resolve(projectId, path)).absolute : undefined;
    const stats = file ? await stat(file).catch(() => undefined) : undefined;
    if (!file || !stats?.isFile())
      throw new ToolError('NOT_FOUND', `${path} is no added document, nor a PDF or DOCX file of the project.`);
    if (stats.size > MAX_DOCUMENT_BYTES) throw new ToolError('LIMIT_EXCEEDED', `${path} is too large to read.`);
    return extract(core.paths.entry('extractor'), path, await readFile(file), signal);
  };
  return {
    knowledge_add: defineTool({
      description:
        'Add a Markdown, text, HTML, PDF, DOCX or CSV file to a project or the library. Again, it updates it.',
      capabilities: ['owner'],
      input: z.object({ ...Place, file: z.string().min(1).max(4096).describe('The file, on the server') }),
      output: ReferenceDocument,
      timeoutMs: READING_MS,
      run: (input, { signal }) => documents.addFile(ownerOf(input), absolutePath(input.file), signal),
    }),
    knowledge_upload: defineTool({
      description: 'Add a document from its bytes.',
      capabilities: ['owner'],
      input: z.object({
        ...Place,
        name: Name.describe("The file's name"),
        data: z.base64().describe('In Base64'),
        replace: z.boolean().default(false).describe('Update the document of that name, if there is one'),
      }),
      output: ReferenceDocument,
      unlogged: ['data'],
      timeoutMs: READING_MS,
      run: ({ name, data, replace, ...place }, { signal }) =>
        documents.addBytes(
          { projectId: ownerOf(place), name, origin: null, replace },
          Buffer.from(data, 'base64'),
          signal,
        ),
    }),
    knowledge_save_tab: defineTool({
      description: "Add a browser tab's main text to a project or the library. Again, it updates it.",
      capabilities: ['owner'],
      input: z.object({ ...Place, tabId: Id.describe('The tab') }),
      output: ReferenceDocument,
      async run(input, context) {
        const projectId = ownerOf(input);
        const { url, title, markdown } = await driver.readerView(input.tabId, context);
        if (!markdown.trim()) throw new ToolError('VALIDATION_ERROR', 'The page has no text to save.');
        return documents.addText({ projectId, name: `${title.trim() || url}.md`, origin: url }, markdown);
      },
    }),
    knowledge_documents: defineTool({
      description: "List a project's reference documents and the library's.",
      capabilities: ['owner', 'read'],
      input: z.object({ projectId: ProjectId.optional() }),
      output: z.object({ documents: z.array(ReferenceDocument) }),
      run: async ({ projectId }) => ({ documents: await documents.list(projectId ?? null) }),
    }),
    knowledge_remove: defineTool({
      description: 'Remove an added document. The file that it came from is not touched.',
      capabilities: ['owner', 'destructive'],
      input: z.object({ documentId: Id.describe('The document') }),
      output: Nothing,
      async run({ documentId }) {
        if ((await documents.remove({ documentId })) > 0) return {};
        throw new ToolError(
          'NOT_FOUND',
          `There is no document ${documentId}. \`berth knowledge documents\` lists them.`,
        );
      },
    }),
    knowledge_read: defineTool({
      description: "Read the text of an @reference/ or @library/ document, or of a project's PDF or DOCX file.",
      capabilities: ['read'],
      input: z.object({
        projectId: ProjectId,
        path: ProjectPath,
        startLine: z.int().min(1).default(1).describe('The first line'),
        lines: z.int().min(1).max(10_000_000).default(200).describe('How many lines'),
      }),
      output: z.object({ text: z.string(), totalLines: z.int() }),
      timeoutMs: READING_MS,
      subject: async ({ projectId, path }) =>
        isDocumentPath(path) && !isConverted(path) ? {} : { paths: [(await projects.resolve(projectId, path)).path] },
      async run({ projectId, path, startLine, lines }, { signal }) {
        const all = (await textOf(projects.get(projectId).projectId, path, signal)).split('\n');
        return { text: all.slice(startLine - 1, startLine - 1 + lines).join('\n'), totalLines: all.length };
      },
      render: ({ text, totalLines }) => `${untrusted(text)}\nIt has ${totalLines} lines in all.`,
    }),
  };
}
