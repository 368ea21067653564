import { readFile, stat } from 'node:fs/promises';
import type { Core, ToolContext } from '../../../core/index.ts';
import { MAX_UPLOAD_BYTES } from '../../../protocol/agents/agent-limits.ts';
import type { Attached, Attachment } from '../../../protocol/agents/agents.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Editor } from '../../editor/index.ts';
import type { Projects } from '../../project/index.ts';
import { clip, MAX_ATTACHED_CHARACTERS } from '../limits.ts';
import type { Transcript } from '../store/transcript.ts';
import { renderCall } from './render-call.ts';

interface Attaching extends Pick<ToolContext, 'caller' | 'signal'> {
  core: Core;
  editor: Editor;
  projects: Projects;
  projectId: string;
  transcript: Transcript;
}

/** The formats that every provider takes, by their first bytes in hexadecimal. */
const IMAGE_TYPES: [RegExp, string][] = [
  [/^89504e47/, 'image/png'],
  [/^ffd8ff/, 'image/jpeg'],
  [/^474946383[79]61/, 'image/gif'],
  [/^52494646.{8}57454250/, 'image/webp'],
];

function asText(label: string, text: string): Attached {
  return { label, text: clip(text, MAX_ATTACHED_CHARACTERS) };
}

function checkSize(label: string, bytes: number): void {
  if (bytes > MAX_UPLOAD_BYTES)
    throw new ToolError('LIMIT_EXCEEDED', `${label} is over 5 MB, too large to attach. Make it smaller.`);
}

async function fromBytes(label: string, bytes: Buffer, { editor, transcript }: Attaching): Promise<Attached> {
  checkSize(label, bytes.length);
  const mimeType = IMAGE_TYPES.find(([start]) => start.test(bytes.toString('hex', 0, 12)))?.[1];
  if (mimeType) return { label, imageId: await transcript.addImage({ mimeType, data: bytes.toString('base64') }) };
  const text = await editor.decode(bytes);
  if (text !== undefined) return asText(label, text);
  throw new ToolError(
    'VALIDATION_ERROR',
    `${label} cannot be attached: it is neither text nor a PNG, JPEG, GIF or WebP image.`,
  );
}

async function fromFile(given: string, attaching: Attaching): Promise<Attached> {
  const { editor, projects, projectId } = attaching;
  const { absolute, path } = await projects.resolve(projectId, given);
  if (editor.draftPaths(projectId).includes(path))
    return asText(`${path} (unsaved)`, await editor.currentText(projectId, path));
  const file = await stat(absolute).catch(() => undefined);
  if (!file?.isFile()) throw new ToolError('NOT_FOUND', `There is no file ${given} to attach.`);
  checkSize(path, file.size);
  return fromBytes(path, await readFile(absolute), attaching);
}

async function fromTool(
  label: string,
  name: string,
  input: Record<string, unknown>,
  { core, caller, signal }: Attaching,
): Promise<Attached> {
  return asText(label, await renderCall(core, caller, name, input, signal));
}

/** Reads an attachment now, with the authority of the user who chose it. */
export async function attach(attachment: Attachment, attaching: Attaching): Promise<Attached> {
  switch (attachment.kind) {
    case 'file':
      return fromFile(attachment.path, attaching);
    case 'tab': {
      const { tabId, label = tabId } = attachment;
      const { text } = await fromTool(label, 'browser_observe', { tabId }, attaching);
      return { label, text: `Browser tab ${tabId}\n${text}` };
    }
    case 'terminal':
      return fromTool(
        attachment.label ?? 'Terminal',
        'terminal_read',
        { terminalId: attachment.terminalId },
        attaching,
      );
    case 'problems':
      return fromTool('Problems', 'workspace_diagnostics', { projectId: attaching.projectId }, attaching);
    case 'text':
      return asText(attachment.label, attachment.text);
    case 'upload':
      return fromBytes(attachment.label, Buffer.from(attachment.data, 'base64'), attaching);
  }
}
