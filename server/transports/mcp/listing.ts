import type { Tool as McpTool } from '@modelcontextprotocol/server';
import { type Core, isReadOnly, jsonSchemaOf, type Tool } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';
import { toolsetOf } from '../../protocol/toolsets.ts';

/** A delegate's project is its own, so its tools take no `projectId`. Hints that equal MCP's defaults are left out. */
export function describeTool(name: string, tool: Tool): McpTool {
  const { properties: { projectId: _, ...properties } = {}, required: all = [] } = jsonSchemaOf(tool.input, 'input', {
    forModel: true,
  });
  const required = all.filter((key) => key !== 'projectId');
  const { capabilities } = tool;
  const isDestructive = capabilities.some((each) => ['destructive', 'write-files', 'run-process'].includes(each));
  return {
    name,
    description: tool.description,
    inputSchema: { type: 'object', properties, ...(required.length > 0 && { required }) } as McpTool['inputSchema'],
    annotations: isReadOnly(tool) ? { readOnlyHint: true } : { destructiveHint: isDestructive },
  };
}

/** Whether a tool is in these toolsets. With none named, every tool is. */
export function isPicked(toolsets: readonly string[], name: string): boolean {
  return toolsets.length === 0 || toolsets.includes(toolsetOf(name));
}

/** The delegates' tools in these toolsets, or all of them when none is named. */
export function pickTools({ registry }: Core, toolsets: readonly string[], projectId?: string): Map<string, Tool> {
  const offered = registry.offeredTo({ kind: 'mcp', projectId });
  if (toolsets.length === 0) return new Map(offered);
  const known = new Set(
    registry
      .offeredTo()
      .filter(([, tool]) => !tool.capabilities.includes('owner'))
      .map(([name]) => toolsetOf(name)),
  );
  const unknown = toolsets.find((toolset) => !known.has(toolset));
  if (unknown !== undefined) {
    throw new ToolError(
      'VALIDATION_ERROR',
      `There is no toolset "${unknown}". Choose from: ${[...known].sort().join(', ')}.`,
    );
  }
  return new Map(offered.filter(([name]) => isPicked(toolsets, name)));
}
