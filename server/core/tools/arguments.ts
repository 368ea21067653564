import type * as z from 'zod';
import { ToolError } from '../../protocol/result.ts';
import type { Tool } from './tool.ts';

const MAX_LISTED_ISSUES = 5;

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, MAX_LISTED_ISSUES)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}

/** Validates a call's arguments. An unknown one is refused, since a misspelt guard would else be dropped. */
export function parseArguments(name: string, tool: Tool, raw: unknown, projectId?: string): Record<string, unknown> {
  const given = raw ?? {};
  if (typeof given !== 'object' || Array.isArray(given)) {
    throw new ToolError('VALIDATION_ERROR', `The arguments of ${name} must be a JSON object.`);
  }
  const { shape } = tool.input;
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(shape, key));
  if (unknown !== undefined) {
    const known = Object.keys(shape).join(', ') || 'none';
    throw new ToolError('VALIDATION_ERROR', `${name} has no argument "${unknown.slice(0, 100)}". It takes: ${known}.`);
  }
  const filled = projectId && 'projectId' in shape && !('projectId' in given) ? { ...given, projectId } : given;
  const parsed = tool.input.safeParse(filled);
  if (parsed.success) return parsed.data;
  throw new ToolError('VALIDATION_ERROR', `Invalid arguments for ${name}. ${describeIssues(parsed.error)}`);
}
