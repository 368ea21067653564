import * as z from 'zod';
import { defineTool, isSecretPath } from '../../../core/index.ts';
import { UPLOAD_PIECE_BYTES } from '../../../protocol/files/files.ts';
import { Id, Nothing, ProjectId, ProjectPath } from '../../../protocol/schemas.ts';
import { explained } from '../disk.ts';
import type { Operations } from './operations.ts';
import { TRASH_DAYS, type Trash } from './trash.ts';
import type { Uploads } from './uploads.ts';

/** A large folder can take minutes to copy, or to move to another disk. */
const BULK_TIMEOUT_MS = 10 * 60 * 1000;

const Kind = z.enum(['file', 'folder']);
const Placed = z.object({ path: z.string() });
const Item = z.object({
  trashId: z.string(),
  path: z.string(),
  kind: Kind,
  deletedAt: z.number(),
  deletedBy: z.string(),
});
const TrashId = Id.describe('An item of the trash');

export const changeTools = (operations: Operations, trash: Trash, uploads: Uploads) => {
  /** An entry, and the guarded files in it: a folder must not carry those past the rules. */
  const reach = async (projectId: string, given: string): Promise<string[]> => {
    const { absolute, path } = await operations.locate(projectId, given);
    return [path, ...(await explained(given, operations.secretsIn(absolute, path)))];
  };
  /** The paths that something at `absolute` takes when it lands at `to`. */
  const landing = async (projectId: string, absolute: string, to: string): Promise<string[]> => {
    const { path } = await operations.locate(projectId, to);
    return [path, ...(await operations.secretsIn(absolute, path))];
  };

  return {
    workspace_create: defineTool({
      description: 'Create an empty file or a folder, with the folders above it.',
      capabilities: ['write-files'],
      input: z.object({
        projectId: ProjectId,
        path: ProjectPath,
        kind: Kind.default('file').describe('What to create'),
      }),
      output: Placed,
      subject: async ({ projectId, path }) => ({ paths: [(await operations.locate(projectId, path)).path] }),
      run: async ({ projectId, path, kind }) => ({ path: await operations.create(projectId, path, kind) }),
      render: ({ path }) => `Created ${path}.`,
    }),
    workspace_move: defineTool({
      description: 'Rename or move a file or folder. It never overwrites.',
      capabilities: ['write-files'],
      input: z.object({
        projectId: ProjectId,
        from: ProjectPath.describe('Its path now'),
        to: ProjectPath.describe('Its new path, with its name'),
      }),
      output: Placed,
      timeoutMs: BULK_TIMEOUT_MS,
      subject: async ({ projectId, from, to }) => ({
        paths: [
          ...(await reach(projectId, from)),
          ...(await landing(projectId, (await operations.locate(projectId, from)).absolute, to)),
        ],
        preview: () => ({ code: `move ${from} → ${to}` }),
      }),
      run: async ({ projectId, from, to }) => ({ path: await operations.move(projectId, from, to) }),
      render: ({ path }) => `Moved to ${path}.`,
    }),
    workspace_copy: defineTool({
      description: 'Copy a file or folder. Where the name is taken, the copy gets "copy" in its name.',
      capabilities: ['write-files'],
      input: z.object({
        projectId: ProjectId,
        from: ProjectPath.describe('What to copy'),
        to: ProjectPath.optional().describe("The copy's path; by default, beside the original"),
      }),
      output: Placed,
      timeoutMs: BULK_TIMEOUT_MS,
      subject: async ({ projectId, from, to = from }) => {
        const secrets = (await reach(projectId, from)).filter(isSecretPath);
        const { absolute } = await operations.locate(projectId, from);
        return {
          paths: await landing(projectId, absolute, await operations.freeName(projectId, to)),
          needs: secrets.map((target) => ({ kind: 'secret', target })),
          preview: () => ({ code: `copy ${from}` }),
        };
      },
      run: async ({ projectId, from, to = from }, { signal }) => ({
        path: await operations.copy(projectId, from, await operations.freeName(projectId, to), signal),
      }),
      render: ({ path }) => `Copied to ${path}.`,
    }),
    workspace_delete: defineTool({
      description: `Move files or folders to the project's trash, which keeps them for ${TRASH_DAYS} days.`,
      capabilities: ['write-files'],
      input: z.object({
        projectId: ProjectId,
        paths: z.array(ProjectPath).min(1).max(100_000).describe('What to delete'),
      }),
      output: z.object({ items: z.array(Item) }),
      timeoutMs: BULK_TIMEOUT_MS,
      subject: async ({ projectId, paths }) => ({
        paths: (await Promise.all(paths.map((path) => reach(projectId, path)))).flat(),
        preview: () => ({ code: paths.map((path) => `delete ${path}`).join('\n') }),
      }),
      run: async ({ projectId, paths }, { caller }) => ({ items: await operations.delete(projectId, paths, caller) }),
      render: ({ items }) => items.map(({ path, trashId }) => `${path} is in the trash as ${trashId}.`).join('\n'),
    }),
    workspace_restore: defineTool({
      description: 'Put a deleted file or folder back. Where its name is taken, it gets "copy" in its name.',
      capabilities: ['write-files'],
      input: z.object({ projectId: ProjectId, trashId: TrashId }),
      output: Placed,
      timeoutMs: BULK_TIMEOUT_MS,
      subject: async ({ projectId, trashId }) => {
        const item = await trash.get(projectId, trashId);
        const content = trash.contentOf(projectId, item);
        // Under a new name a secret may no longer look like one.
        const names = [item.path, await operations.freeName(projectId, item.path)];
        return { paths: (await Promise.all(names.map((name) => landing(projectId, content, name)))).flat() };
      },
      run: async ({ projectId, trashId }) => ({ path: await operations.restore(projectId, trashId) }),
      render: ({ path }) => `Restored ${path}.`,
    }),
    workspace_trash_list: defineTool({
      description: "List what is in the project's trash, the newest first.",
      capabilities: ['owner', 'read'],
      input: z.object({ projectId: ProjectId }),
      output: z.object({ items: z.array(Item) }),
      run: async ({ projectId }) => ({ items: await trash.list(projectId) }),
    }),
    workspace_trash_empty: defineTool({
      description: "Remove all that is in the project's trash, for good.",
      capabilities: ['owner', 'destructive'],
      input: z.object({ projectId: ProjectId }),
      output: Nothing,
      timeoutMs: BULK_TIMEOUT_MS,
      run: async ({ projectId }) => {
        for (const item of await trash.list(projectId)) await trash.drop(projectId, item);
        return {};
      },
    }),
    workspace_upload: defineTool({
      description: 'Upload a file, in pieces of up to 2 MiB. It appears once the last has come.',
      capabilities: ['owner', 'write-files'],
      input: z.object({
        projectId: ProjectId,
        path: ProjectPath,
        base64: z
          .string()
          .max(Math.ceil(UPLOAD_PIECE_BYTES / 3) * 4)
          .regex(/^[A-Za-z0-9+/]*={0,2}$/, 'It must be base64')
          .describe('The bytes of this piece'),
        more: z.boolean().optional().describe('More pieces follow'),
        uploadId: Id.optional().describe('What the first piece returned'),
        ifExists: z.enum(['fail', 'replace', 'keepBoth']).default('fail').describe('A replaced file goes to the trash'),
      }),
      output: z.object({ uploadId: z.string(), path: z.string().optional() }),
      timeoutMs: BULK_TIMEOUT_MS,
      unlogged: ['base64'],
      run: (piece, { caller }) => uploads.receive(piece, caller),
    }),
  };
};
