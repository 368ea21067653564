import { createHash } from 'node:crypto';
import type { CallToolResult, Tool as McpTool } from '@modelcontextprotocol/client';
import * as z from 'zod';
import type { ModelContent, Tool, ToolContext } from '../../../core/index.ts';
import type { Connector } from '../../../protocol/agents/connectors.ts';
import { ToolError } from '../../../protocol/result.ts';
import { untrusted } from '../../driver/index.ts';

/** What is kept of a listed tool. Its annotations are not: a server's word that it only reads counts for nothing. */
export type Listed = Pick<McpTool, 'name' | 'inputSchema'> & { description: string };
type Call = (args: Record<string, unknown>, context: ToolContext) => Promise<CallToolResult>;

/** The longest name that every model provider takes. */
const MAX_NAME_CHARACTERS = 64;
const TIME_LIMIT_MS = 180_000;
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;
const Output = z.object({
  text: z.string(),
  images: z.array(z.object({ data: z.string(), mimeType: z.string() })),
  structured: z.unknown().optional(),
});

/** A name that had to be altered ends with a hash, so that no two become one. */
export function registryName(connector: string, tool: string): string {
  const name = `ext_${connector}_${tool}`;
  if (name.length <= MAX_NAME_CHARACTERS && /^[\w-]+$/.test(name)) return name;
  const hash = createHash('sha256').update(tool).digest('hex').slice(0, 6);
  return `${name.replace(/[^\w-]/g, '_').slice(0, MAX_NAME_CHARACTERS - 7)}_${hash}`;
}

function shapeOf(schema: Listed['inputSchema']): z.ZodRawShape {
  try {
    const converted = z.fromJSONSchema(schema as z.core.JSONSchema.JSONSchema);
    if (converted instanceof z.ZodObject) return converted.shape;
  } catch {
    // Zod refuses some valid schemas. The server still checks its own arguments.
  }
  return Object.fromEntries(
    Object.entries(schema.properties ?? {}).map(([key, property]) => {
      const { type, description } = property as { type?: unknown; description?: string };
      const value = z.unknown().meta({ ...(type !== undefined && { type }), ...(description && { description }) });
      return [key, schema.required?.includes(key) ? value : value.optional()];
    }),
  );
}

/** `projectId` is Berth's own argument, which the registry fills in and checks, so a server's goes by another name. */
function renamed<Value>(record: Record<string, Value>, from: string, to: string): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key === from ? to : key, value]));
}

function outputOf({ content, structuredContent }: CallToolResult): z.infer<typeof Output> {
  const images = content.filter((part) => part.type === 'image').filter(({ mimeType }) => IMAGE_TYPE.test(mimeType));
  const texts = content.flatMap((part) => {
    if (part.type === 'text') return [part.text];
    if (part.type === 'resource_link') return [`${part.name}: ${part.uri}`];
    if (part.type === 'resource') return ['text' in part.resource ? part.resource.text : `[${part.resource.uri}]`];
    return images.includes(part as never) ? [] : [`[${part.mimeType} left out]`];
  });
  return {
    text: texts.join('\n') || (JSON.stringify(structuredContent) ?? ''),
    images: images.map(({ data, mimeType }) => ({ data, mimeType })),
    structured: structuredContent,
  };
}

/** A server's tool as one of the registry. */
export function wrap({ kind, projectId }: Pick<Connector, 'kind' | 'projectId'>, listed: Listed, call: Call): Tool {
  let input: z.ZodObject | undefined;
  const tool: Tool<z.ZodObject, typeof Output> = {
    description: listed.description,
    capabilities: [kind === 'stdio' ? 'run-process' : 'network', 'destructive'],
    get input() {
      input ??= z.object(renamed(shapeOf(listed.inputSchema), 'projectId', 'theirProjectId'));
      return input;
    },
    output: Output,
    projectId: projectId ?? undefined,
    timeoutMs: TIME_LIMIT_MS,
    subject: () => ({ projectId: projectId ?? undefined }),
    run: async (args, context) => {
      const result = await call(renamed(args, 'theirProjectId', 'projectId'), context);
      const output = outputOf(result);
      if (result.isError) throw new ToolError('TOOL_FAILED', `${listed.name} failed: ${output.text.slice(0, 4000)}`);
      return output;
    },
    render: ({ text, images }): ModelContent[] => [
      { type: 'text', text: untrusted(text) },
      ...images.map((image) => ({ type: 'image' as const, ...image })),
    ],
  };
  return tool;
}
