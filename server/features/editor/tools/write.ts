import * as z from 'zod';
import { defineTool, isSecretPath, type Subject, type ToolContext } from '../../../core/index.ts';
import type { Preview } from '../../../protocol/access/permissions.ts';
import { type Caller, isDelegate } from '../../../protocol/caller.ts';
import { MAX_TEXT_BYTES } from '../../../protocol/files/editor.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import { ProjectId } from '../../../protocol/schemas.ts';
import type { FileWrite } from '../disk/plan.ts';
import { statIfThere, textOf } from '../disk/reader.ts';
import type { Editor } from '../editor.ts';
import type { Formatter } from '../format/prettier.ts';
import { unifiedDiff } from '../text/diff.ts';
import { toLf } from '../text/line-endings.ts';
import { parseUnifiedDiff } from '../text/patch.ts';
import { applyReplacements } from '../text/replace.ts';
import { EncodingName, Eol, File, Version, WrittenFiles } from './schemas.ts';

const MAX_EDITS = 1000;
const MAX_PATCHED_FILES = 1000;
const MAX_PREVIEW_LENGTH = 200_000;

const Outcome = z.object({
  groupId: z.string(),
  /** Errors that a language server finds now and did not find before. Only a delegate's write looks for them. */
  newErrors: z.array(z.string()).optional(),
  /** Files in which the write clashes with the user's unsaved text. */
  draftConflicts: z.array(z.string()).optional(),
});
const OneFile = Outcome.extend({ version: z.string() });
const BaseVersion = Version.optional().describe('Fail with CONFLICT unless the file still has this version');

function describeOutcome(done: string, { newErrors = [], draftConflicts = [] }: z.infer<typeof Outcome>): string {
  const clashes = draftConflicts.map(
    (path) => `The user has unsaved changes to the same lines of ${path}, and will choose between them.`,
  );
  return [done, ...clashes, ...(newErrors.length > 0 ? ['This introduced errors:', ...newErrors] : [])].join('\n');
}

/** What all tools that write have in common: the card that asks for leave, and the report on what came of it. */
class Writes {
  constructor(private readonly editor: Editor) {}

  async subject(
    projectId: string,
    given: string[],
    writes: () => FileWrite[] | Promise<FileWrite[]>,
  ): Promise<Subject> {
    const paths = await this.resolve(projectId, given);
    const preview = async (): Promise<Preview> => {
      try {
        return await this.preview(projectId, await writes());
      } catch (error) {
        // A write that cannot succeed is refused without asking, unless the reason would tell what a secret file holds.
        if (!paths.some(isSecretPath)) throw error;
        return { summary: `This change will fail. ${messageOf(error)}` };
      }
    };
    return { paths, preview };
  }

  async run(
    projectId: string,
    writes: FileWrite[],
    label: string,
    context: ToolContext,
  ): Promise<z.infer<typeof Outcome> & z.infer<typeof WrittenFiles>> {
    const { caller, signal } = context;
    const hooks = isDelegate(caller) ? [...this.editor.delegateWriteHooks] : [];
    const paths = await this.resolve(
      projectId,
      writes.map(({ path }) => path),
    );
    // A language server's failure is no reason to refuse a write, or to report one that was made as failed.
    const checks = await Promise.all(hooks.map((hook) => hook({ projectId, paths, context }).catch(() => undefined)));
    const { groupId, files } = await this.editor.write(projectId, writes, { caller, label, signal });
    const newErrors = (
      await context.offTheClock(Promise.all(checks.map((check) => check?.().catch(() => []) ?? [])))
    ).flat();
    const draftConflicts = this.editor.drafts.all
      .values(projectId)
      .filter(({ path, hasConflicts }) => hasConflicts && paths.includes(path))
      .map(({ path }) => path);
    return {
      groupId,
      files: files.map(({ path, version }) => ({ path, version })),
      ...(newErrors.length > 0 && { newErrors }),
      ...(draftConflicts.length > 0 && { draftConflicts }),
    };
  }

  async runOne(
    projectId: string,
    write: FileWrite,
    label: string,
    context: ToolContext,
  ): Promise<z.infer<typeof OneFile>> {
    const { files, ...outcome } = await this.run(projectId, [write], label, context);
    return { version: files[0]?.version ?? '', ...outcome };
  }

  /** A file that has gone since the delegate saw it holds nothing that a write could lose. */
  async withBase(projectId: string, write: FileWrite, caller: Caller): Promise<FileWrite> {
    if (write.baseVersion !== undefined || !isDelegate(caller)) return write;
    const { path, absolute } = await this.editor.writer.locate(projectId, write.path);
    return { ...write, baseVersion: (await statIfThere(absolute)) ? await this.editor.seen.get(caller, path) : null };
  }

  async ofPatch(projectId: string, patch: string): Promise<FileWrite[]> {
    const writes: FileWrite[] = [];
    for (const { from, to, isCopy, apply, dropsMark, ...rest } of parseUnifiedDiff(patch)) {
      const form = { ...rest, encoding: dropsMark ? ('utf-8' as const) : undefined };
      if (from !== null && from === to) {
        writes.push({ path: from, text: apply, ...form });
        continue;
      }
      const like =
        from === null ? undefined : await this.editor.reader.read(await this.editor.writer.locate(projectId, from));
      const text = apply(from === null ? '' : textOf(from, like).text);
      if (to !== null) writes.push({ path: to, text, baseVersion: null, like, ...form });
      else if (text !== '')
        throw new ToolError('CONFLICT', `${from} holds lines that the diff does not remove, so it was not deleted.`);
      if (from !== null && !isCopy) writes.push({ path: from, text: null, baseVersion: like?.version });
    }
    return writes;
  }

  private resolve(projectId: string, paths: string[]): Promise<string[]> {
    if (paths.length > MAX_PATCHED_FILES)
      throw new ToolError('LIMIT_EXCEEDED', `One call changes at most ${MAX_PATCHED_FILES} files.`);
    return Promise.all(paths.map(async (path) => (await this.editor.writer.locate(projectId, path)).path));
  }

  private async preview(projectId: string, writes: FileWrite[]): Promise<Preview> {
    const changes = await this.editor.writer.preview(projectId, writes);
    const textIn = (side: { decoded?: { text: string } | undefined } | undefined): string | null =>
      side ? toLf(side.decoded?.text ?? '(binary data)\n') : null;
    const diff = changes.map(({ ref, before, after }) => unifiedDiff(ref.path, textIn(before), textIn(after))).join('');
    if (diff.length <= MAX_PREVIEW_LENGTH) return { diff };
    const shown = diff.slice(0, MAX_PREVIEW_LENGTH);
    return {
      diff: shown,
      summary: `The change is long: only its first ${Math.round((100 * shown.length) / diff.length)}% is shown.`,
    };
  }
}

export function writeTools(editor: Editor, formatter: Formatter) {
  const writes = new Writes(editor);
  const Edits = z.array(
    z.object({
      oldText: z.string().min(1).describe('Text that is in the file exactly once'),
      newText: z.string().describe('What takes its place'),
      replaceAll: z.boolean().optional().describe('Replace every occurrence'),
    }),
  );
  const editing = ({
    path,
    edits,
    baseVersion,
  }: {
    path: string;
    edits: z.infer<typeof Edits>;
    baseVersion?: string | undefined;
  }): FileWrite => ({
    path,
    baseVersion,
    text: (current) => applyReplacements(path, current, edits),
  });
  return {
    workspace_write_file: defineTool({
      description:
        "Create a file, or replace its text. The file's encoding and line endings are kept. It fails with CONFLICT if the file changed since you read it.",
      capabilities: ['write-files'],
      input: File.extend({
        text: z.string().describe('The whole new text'),
        baseVersion: BaseVersion,
        encoding: EncodingName.optional().describe('Convert the file to this encoding'),
        eol: Eol.optional().describe('Convert the file to these line endings'),
      }),
      output: OneFile,
      unlogged: ['text'],
      subject: ({ projectId, ...write }, caller) =>
        writes.subject(projectId, [write.path], async () => [await writes.withBase(projectId, write, caller)]),
      run: async ({ projectId, ...write }, context) =>
        writes.runOne(projectId, await writes.withBase(projectId, write, context.caller), 'Write', context),
      render: (outcome, { path }) => describeOutcome(`Wrote ${path}.`, outcome),
    }),
    workspace_edit_file: defineTool({
      description: 'Replace pieces of text in a file, in order: all of them, or none. Line endings need not match.',
      capabilities: ['write-files'],
      input: File.extend({ edits: Edits.min(1).max(MAX_EDITS).describe('The replacements'), baseVersion: BaseVersion }),
      output: OneFile,
      unlogged: ['edits'],
      subject: (input) => writes.subject(input.projectId, [input.path], () => [editing(input)]),
      run: (input, context) => writes.runOne(input.projectId, editing(input), 'Edit', context),
      render: (outcome, { path }) => describeOutcome(`Edited ${path}.`, outcome),
    }),
    workspace_apply_patch: defineTool({
      description: 'Apply a unified diff that changes, creates, renames or deletes text files: all of it, or none.',
      capabilities: ['write-files'],
      input: z.object({
        projectId: ProjectId,
        patch: z.string().max(MAX_TEXT_BYTES).describe('The diff, with paths relative to the project'),
      }),
      output: Outcome.extend(WrittenFiles.shape),
      unlogged: ['patch'],
      subject: ({ projectId, patch }) => {
        const paths = new Set(parseUnifiedDiff(patch).flatMap(({ from, to }) => [from ?? [], to ?? []].flat()));
        return writes.subject(projectId, [...paths], () => writes.ofPatch(projectId, patch));
      },
      run: async ({ projectId, patch }, context) =>
        writes.run(projectId, await writes.ofPatch(projectId, patch), 'Patch', context),
      render: (outcome) =>
        describeOutcome(
          outcome.files.map(({ path, version }) => `${version ? 'Patched' : 'Deleted'} ${path}.`).join('\n'),
          outcome,
        ),
    }),
    workspace_format_file: defineTool({
      description: "Format a file on disk with the project's own Prettier.",
      capabilities: ['owner'],
      input: File,
      output: OneFile,
      run: async ({ projectId, path }, context) => {
        const { text, version } = await editor.read(projectId, path);
        const formatted = await formatter.format(
          await editor.writer.locate(projectId, path),
          toLf(text),
          context.signal,
        );
        if (formatted === null)
          throw new ToolError(
            'NOT_FOUND',
            `The project has no Prettier, or it does not format ${path}. Install it with \`npm i -D prettier\`.`,
          );
        return writes.runOne(projectId, { path, text: formatted, baseVersion: version }, 'Format', context);
      },
    }),
  };
}
