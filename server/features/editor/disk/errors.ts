import { MAX_TEXT_BYTES, type Unreadable } from '../../../protocol/files/editor.ts';
import { type ErrorCode, ToolError } from '../../../protocol/result.ts';

/** Why a path gives no text. */
export class UnreadableFile extends ToolError {
  constructor(
    readonly reason: Unreadable,
    code: ErrorCode,
    message: string,
  ) {
    super(code, message);
  }
}

const MIB = 1024 * 1024;

export function missingFile(path: string): UnreadableFile {
  return new UnreadableFile('missing', 'NOT_FOUND', `There is no file ${path} in the project.`);
}

export function binaryFile(path: string): UnreadableFile {
  return new UnreadableFile('binary', 'VALIDATION_ERROR', `${path} is a binary file, not text.`);
}

export function tooLarge(path: string, size: number): UnreadableFile {
  const message = `${path} is ${(size / MIB).toFixed(1)} MiB, and text is limited to ${MAX_TEXT_BYTES / MIB} MiB. Use a terminal for it.`;
  return new UnreadableFile('too-large', 'LIMIT_EXCEEDED', message);
}

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space, then retry',
  EDQUOT: 'your disk quota is used up. Free some space, then retry',
  EFBIG: 'it would be larger than the system allows',
  EROFS: 'its file system is read-only',
  EACCES: 'you lack permission for it or its folder',
  EPERM: 'the system does not permit it',
  EBUSY: 'another program holds it. Close that, then retry',
  ENOTDIR: 'a part of its path is a file, not a folder',
  EEXIST: 'a part of its path is a file, not a folder',
};

/** A system error in plain words. Any other is returned as it is. */
export function explain(error: unknown, failure: string): unknown {
  const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''];
  return cause ? new ToolError('TOOL_FAILED', `${failure}: ${cause}.`, { cause: error }) : error;
}
