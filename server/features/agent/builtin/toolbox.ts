import type { JSONSchema7, LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type * as z from 'zod';
import { type Core, jsonSchemaOf, type Tool } from '../../../core/index.ts';
import type { Delegate } from '../../../protocol/caller.ts';
import type { ConversationRecord } from '../store/record.ts';
import type { Fit } from './fit.ts';
import { type Ability, OWN_TOOLS } from './own-tools.ts';

const CORE = ['workspace_read_file', 'workspace_write_file', 'workspace_edit_file', 'workspace_search', 'shell_run'];
const MAIN = [
  ...CORE,
  ...['workspace_list', 'workspace_find_files', 'workspace_diagnostics', 'git_status', 'git_diff'],
  ...['project_run', 'process_list', 'process_logs', 'process_wait', 'skill_load'],
  ...['knowledge_search', 'knowledge_read', 'memory_recall'],
  ...[
    'open',
    'navigate',
    'observe',
    'click',
    'type',
    'select',
    'press',
    'evaluate',
    'screenshot',
    'console',
    'use_start',
  ].map((verb) => `browser_${verb}`),
];
/** OpenAI takes 128 tools in a request. */
const MAX_OFFERED = 120;

const schemas = new WeakMap<z.ZodType, JSONSchema7>();

/** A delegate's project is implied, so `projectId` is left out. */
function schemaOf(input: z.ZodType): JSONSchema7 {
  let schema = schemas.get(input);
  if (!schema) {
    const {
      properties: { projectId: _implied, ...properties } = {},
      required = [],
      ...rest
    } = jsonSchemaOf(input, 'input', { forModel: true });
    schema = { ...rest, properties, required: required.filter((name) => name !== 'projectId') } as JSONSchema7;
    schemas.set(input, schema);
  }
  return schema;
}

function definitionOf(
  name: string,
  { description, input }: { description: string; input: z.ZodType },
): LanguageModelV3FunctionTool {
  return { type: 'function', name, description, inputSchema: schemaOf(input) };
}

/** The tools that a conversation may use, and the part of them that its model is shown. */
export class Toolbox {
  readonly usable: Map<string, Tool>;
  readonly abilities: Map<string, Ability>;

  constructor(
    { registry }: Core,
    private readonly record: ConversationRecord,
    caller: Delegate,
    abilities: ReadonlyMap<string, Ability>,
  ) {
    const isAllowed = ([name]: [string, unknown]): boolean => record.allowedTools?.includes(name) ?? true;
    this.abilities = new Map(record.parentId ? [] : [...abilities].filter(isAllowed));
    this.usable = new Map(registry.offeredTo(caller).filter(isAllowed));
  }

  has(name: string): boolean {
    return this.usable.has(name) || this.abilities.has(name);
  }

  definitions({ tier }: Fit): LanguageModelV3FunctionTool[] {
    const all = [...this.usable.keys(), ...this.abilities.keys()];
    const showsAll = (tier === 'large' || this.record.allowedTools) && all.length <= MAX_OFFERED;
    const start = showsAll ? all : tier === 'small' ? CORE : [...MAIN, ...this.abilities.keys()];
    const shown = new Set([...start, ...this.record.loadedTools.slice(MAIN.length - MAX_OFFERED)]);
    const hidden = all.filter((name) => !shown.has(name));
    const { load_tools: loader, ...own } = OWN_TOOLS;
    return [
      ...[...this.usable, ...this.abilities].filter(([name]) => shown.has(name)),
      ...Object.entries(own),
      ...(hidden.length > 0
        ? [['load_tools', { ...loader, description: `${loader.description} There are: ${hidden.join(' ')}` }] as const]
        : []),
    ].map(([name, tool]) => definitionOf(name, tool));
  }
}
