import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { CatalogueEntry, JsonSchema } from '../server/protocol/catalogue.ts';
import { runTool } from './run-tool.ts';

/** Arguments so described are paths on the server's disk, which a shell user gives relative to where they stand. */
const DISK_PATH = /on the server$/;

const SUMMARY_VERBS = 5;

export function parseNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

function parseValue(schema: JsonSchema, text: string): unknown {
  const { type, description = '' } = schema;
  if (type === 'string') return DISK_PATH.test(description) && !text.startsWith('~') ? resolve(text) : text;
  if (type === 'number' || type === 'integer') return parseNumber(text);
  try {
    return JSON.parse(text);
  } catch {
    if (type === undefined || Array.isArray(type)) return text;
    throw new InvalidArgumentError(type === 'boolean' ? 'It must be true or false.' : 'It must be JSON.');
  }
}

/** A list is given as JSON, or by repeating its flag. */
function parseList(schema: JsonSchema, text: string, earlier: unknown[] = []): unknown[] {
  const whole = text.startsWith('[') ? parseValue({}, text) : undefined;
  return [...earlier, ...(Array.isArray(whole) ? whole : [parseValue(schema.items ?? {}, text)])];
}

function optionsOf(name: string, schema: JsonSchema, isRequired: boolean): Option[] {
  const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const notes = [
    name === 'projectId' ? 'default: the one that holds this folder' : isRequired && 'required',
    schema.enum && `one of ${schema.enum.join(', ')}`,
    schema.type === 'array' && 'repeat it, or give a JSON list',
    schema.default !== undefined && `default: ${JSON.stringify(schema.default)}`,
  ].filter(Boolean);
  const help = [schema.description, notes.length > 0 && `(${notes.join('; ')})`].filter(Boolean).join(' ');
  const parse = (text: string, earlier: unknown): unknown =>
    schema.type === 'array' ? parseList(schema, text, earlier as unknown[] | undefined) : parseValue(schema, text);
  const value =
    schema.type === 'boolean' ? '[true|false]' : `<${typeof schema.type === 'string' ? schema.type : 'value'}>`;
  const options = [new Option(`--${flag} ${value}`, help).argParser(parse)];
  if (flag !== name) options.push(new Option(`--${name} ${value}`).argParser(parse).hideHelp());
  if (schema.type === 'boolean') options.push(new Option(`--no-${flag}`).hideHelp());
  return options;
}

export function addCommonFlags(command: Command): Command {
  return command
    .option('--json', 'print the result as JSON')
    .option('--timeout <ms>', "override the tool's time limit", parseNumber);
}

function addTool(area: Command, verb: string, { name, description, inputSchema }: CatalogueEntry): void {
  const command = area.command(verb).description(description);
  for (const [key, schema] of Object.entries(inputSchema.properties ?? {})) {
    for (const option of optionsOf(key, schema, inputSchema.required?.includes(key) ?? false))
      command.addOption(option);
  }
  if (verb.includes('-')) command.alias(verb.replaceAll('-', '_'));
  addCommonFlags(command).action(({ json, timeout, instance: _instance, socket: _socket, ...args }) =>
    runTool(name, args, { json, timeout }),
  );
}

function summaryOf(verbs: string[]): string {
  return [...verbs.slice(0, SUMMARY_VERBS), ...(verbs.length > SUMMARY_VERBS ? ['…'] : [])].join(', ');
}

/** Adds `berth <area> <verb>` for each tool. Only the area that was typed gets its flags built. */
export function addToolCommands(program: Command, catalogue: CatalogueEntry[], typedWords: string[]): void {
  const areas = new Map<string, [string, CatalogueEntry][]>();
  for (const tool of catalogue) {
    const [area = '', ...verb] = tool.name.split('_');
    areas.set(area, [...(areas.get(area) ?? []), [verb.join('-'), tool]]);
  }
  for (const [name, tools] of areas) {
    const area =
      program.commands.find((command) => command.name() === name) ??
      program
        .command(name)
        .helpGroup('Tools, by area:')
        .summary(summaryOf(tools.map(([verb]) => verb)));
    const handWritten = area.commands.map((command) => command.name());
    if (typedWords.includes(name))
      for (const [verb, tool] of tools) if (!handWritten.includes(verb)) addTool(area, verb, tool);
  }
}
