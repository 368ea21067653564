import { readdir } from 'node:fs/promises';
import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { TemplateId } from '../../protocol/processes/run.ts';
import { ToolError } from '../../protocol/result.ts';
import { Nothing } from '../../protocol/schemas.ts';
import type { GitService } from '../git/index.ts';
import { absolutePath, type Projects } from '../project/index.ts';
import type { Spaces } from '../spaces/index.ts';
import { TEMPLATES, type Templates } from './templates.ts';

const Template = TemplateId.describe('The template');

async function requireEmpty(folder: string): Promise<void> {
  const entries = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return [];
    if (error.code !== 'ENOTDIR') throw error;
    throw new ToolError('CONFLICT', `${folder} is a file, or is inside one. Choose a new folder.`);
  });
  if (entries.length > 0) throw new ToolError('CONFLICT', `${folder} already has files. Choose a new or empty folder.`);
}

export const newProjectTools = (
  templates: Templates,
  { projects, spaces, git }: { projects: Projects; spaces: Spaces; git: GitService },
) => {
  const beingFilled = new Set<string>();
  return {
    project_create: defineTool({
      description: 'Make a project from a template or by cloning a repository, and open it.',
      capabilities: ['owner'],
      timeoutMs: null,
      input: z
        .object({
          path: z.string().min(1).max(4096).describe('A new or empty folder on the server'),
          template: Template.optional(),
          url: z.string().trim().min(1).max(4096).optional().describe('A git repository to clone instead'),
        })
        .refine(({ template, url }) => !(template && url), 'Give a template or a url, not both'),
      output: z.object({ projectId: z.string(), spaceId: z.string(), path: z.string() }),
      run: async ({ path: given, template = 'static', url }, context) => {
        const folder = absolutePath(given);
        if (beingFilled.has(folder)) throw new ToolError('CONFLICT', `A project is being made in ${folder} already.`);
        beingFilled.add(folder);
        try {
          await requireEmpty(folder);
          await (url ? git.clone(url, folder, context) : templates.create(template, folder));
        } finally {
          beingFilled.delete(folder);
        }
        const { projectId, name, path } = await projects.open(folder);
        return { projectId, spaceId: (await spaces.forProject(projectId, name)).spaceId, path };
      },
    }),
    template_list: defineTool({
      description: 'List the templates for new projects.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({
        templates: z.array(
          z.object({
            template: TemplateId,
            title: z.string(),
            description: z.string(),
            hasDependencies: z.boolean(),
            prewarmed: z.enum(['ready', 'preparing', 'none']),
          }),
        ),
      }),
      run: () => ({
        templates: TemplateId.options.map((template) => ({
          template,
          ...TEMPLATES[template],
          prewarmed: templates.stateOf(template),
        })),
      }),
    }),
    template_prewarm: defineTool({
      description: 'Keep a copy of a template with its dependencies installed, so that a new project is instant.',
      capabilities: ['owner'],
      timeoutMs: null,
      input: z.object({ template: Template }),
      output: Nothing,
      run: ({ template }, { signal }) => templates.prewarm(template, signal).then(() => ({})),
    }),
    template_discard: defineTool({
      description: "Delete a template's prewarmed copy, and keep none from now on.",
      capabilities: ['owner'],
      timeoutMs: null,
      input: z.object({ template: Template }),
      output: Nothing,
      run: ({ template }) => templates.discard(template).then(() => ({})),
    }),
  };
};
