import * as z from 'zod';
import { type Core, defineTool } from '../../core/index.ts';
import { ProjectId, ProjectPath } from '../../protocol/schemas.ts';
import { type DocumentServices, Documents } from './documents.ts';
import { PAPERS } from './job.ts';

export function createDocument(core: Core, services: DocumentServices) {
  const documents = new Documents(core, services);
  const usualPaper = core.settings.define('editor.exportPaper', {
    title: 'Paper for exported Markdown',
    description: 'The size of the pages of a PDF or DOCX.',
    schema: z.enum(PAPERS),
    default: 'a4',
  });
  const tools = {
    document_export: defineTool({
      description: 'Turn Markdown into a PDF or DOCX file in the project.',
      capabilities: ['write-files'],
      timeoutMs: 120_000,
      input: z
        .object({
          projectId: ProjectId,
          path: ProjectPath.regex(/\.(pdf|docx|PDF|DOCX)$/, 'It must end in .pdf or .docx').describe(
            'The file to make',
          ),
          source: ProjectPath.optional().describe('A Markdown file of the project'),
          markdown: z.string().optional().describe('The text itself, in place of source'),
          paper: z
            .enum(PAPERS)
            .optional()
            .describe('The size of the pages. The default is A4, unless Settings says otherwise'),
          overwrite: z.boolean().default(false).describe('Replace the file if it exists'),
        })
        .refine(({ source, markdown }) => (source === undefined) !== (markdown === undefined), {
          message: 'Give either source or markdown',
        }),
      unlogged: ['markdown'],
      output: z.object({ path: z.string(), bytes: z.int(), leftOut: z.array(z.string()) }),
      subject: async ({ projectId, path, source, markdown }) => ({
        paths: [(await services.projects.resolve(projectId, path)).path],
        preview: () => ({ summary: `Make ${path} from ${source ?? 'this text:'}`, code: markdown?.slice(0, 20_000) }),
      }),
      run: ({ paper = usualPaper.get(), ...input }, context) => documents.export({ ...input, paper }, context),
      render: ({ path, leftOut }) =>
        leftOut.length === 0
          ? `Wrote ${path}.`
          : `Wrote ${path}, without these images, which are not image files of the project that its format takes: ${leftOut.join(', ')}`,
    }),
  };
  return { service: documents, tools, topics: {} };
}
