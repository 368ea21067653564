import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod';
import type { Connector } from '../../../protocol/agents/connectors.ts';
import { quoteForShell } from '../../../protocol/processes/shell.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import type { Editor } from '../../editor/index.ts';
import { fullCommand } from '../../process/index.ts';
import { Launch, outlineOf } from './launch.ts';

const FILE = '.mcp.json';
const File = z.object({ mcpServers: z.record(z.string(), z.unknown()) });
const Entry = Launch.extend({ oauth: z.object({ clientId: Launch.shape.clientId }).optional() });

export interface Offer {
  /** Its name in the file. */
  key: string;
  /** The name that it has, or would get, as a connector. */
  name: string;
  /** All that importing it would run or send, for the user to judge. */
  detail: string;
  problem: string | null;
  isImported: boolean;
  launch?: Launch;
}

function detailOf({ command, args, env, url, headers }: Launch): string {
  if (command) return fullCommand([command, ...args].map(quoteForShell).join(' '), '', env);
  return [url, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`)].join('\n');
}

function judge(entry: unknown): Pick<Offer, 'detail' | 'problem' | 'launch'> {
  try {
    const { oauth, ...fields } = Entry.parse(entry);
    const launch = { ...fields, clientId: oauth?.clientId ?? fields.clientId };
    outlineOf(launch);
    return { detail: detailOf(launch), problem: null, launch };
  } catch (error) {
    return { detail: '', problem: error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error) };
  }
}

/** The servers that a project's `.mcp.json` names. Reading it starts none of them. */
export async function readOffers(
  editor: Editor,
  projectId: string,
  known: Connector[],
): Promise<{ version: string; offers: Offer[] }> {
  const read = await editor.read(projectId, FILE).catch((error: unknown) => {
    if (error instanceof ToolError && error.code === 'NOT_FOUND') return undefined;
    throw error;
  });
  if (!read) return { version: '', offers: [] };
  const errors: ParseError[] = [];
  const file = File.safeParse(parse(read.text, errors, { allowTrailingComma: true })).data;
  if (errors[0]) {
    const line = read.text.slice(0, errors[0].offset).split('\n').length;
    throw new ToolError('VALIDATION_ERROR', `${FILE} is not valid JSON, at line ${line}. Repair it.`);
  }
  if (!file) throw new ToolError('VALIDATION_ERROR', `${FILE} has no "mcpServers" object.`);
  const taken = new Set(known.filter((each) => each.projectId !== projectId).map(({ name }) => name));
  const offers = Object.entries(file.mcpServers).map(([key, entry]) => {
    const stem = (
      key
        .toLowerCase()
        .match(/[a-z][a-z\d]*/g)
        ?.join('-') ?? 'server'
    ).slice(0, 20);
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
    taken.add(name);
    return { key, name, isImported: known.some((each) => each.name === name), ...judge(entry) };
  });
  return { version: read.version, offers };
}
