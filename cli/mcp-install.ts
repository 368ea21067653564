import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import * as toml from 'smol-toml';
import { messageOf, ToolError } from '../server/protocol/result.ts';
import { dataFolder } from './home.ts';
import { MCP_CLIENTS, type McpClientName } from './mcp-clients.ts';
import { replaceFile } from './replace-file.ts';

const NAME = 'berth';

/** Edits the text in place, so that comments and the user's layout stay. */
function mergeJson(text: string, section: string, entry: object): string {
  const errors: ParseError[] = [];
  parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0])
    throw new Error(
      `${printParseErrorCode(errors[0].error)} on line ${text.slice(0, errors[0].offset).split('\n').length}`,
    );
  return applyEdits(
    text,
    modify(text, [section, NAME], entry, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
  );
}

/** Replaces Berth's own tables and no other line. Parsing the result proves that nothing else changed. */
function mergeToml(text: string, section: string, entry: object): string {
  const own = new RegExp(`^\\s*\\[${section}\\.("?)${NAME}\\1[.\\]]`);
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const others = text.split(/^(?=[ \t]*\[)/m).filter((table) => !own.test(table));
  const added = toml.stringify({ [section]: { [NAME]: entry } }).replaceAll('\n', eol);
  const merged = `${others.join('').trimEnd()}${eol}${eol}${added}`.trimStart();
  const before = toml.parse(text);
  const wanted = { ...before, [section]: { ...(before[section] as object), [NAME]: entry } };
  if (!isDeepStrictEqual(toml.parse(merged), toml.parse(toml.stringify(wanted))))
    throw new Error(`${section} is written in a form that cannot be added to`);
  return merged;
}

/** Merges the stdio command into a client's configuration, and says what it did. */
export function installMcp(name: McpClientName, [command = '', ...args]: string[]): string {
  const { file: locate, section, entry: spell } = MCP_CLIENTS[name];
  const file = locate();
  const entry = spell({ command, args, ...(process.env.BERTH_HOME && { env: { BERTH_HOME: dataFolder() } }) });
  let before = '';
  let after: string;
  try {
    if (existsSync(file)) before = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
    after = (file.endsWith('.toml') ? mergeToml : mergeJson)(before, section, entry);
  } catch (error) {
    throw new ToolError('VALIDATION_ERROR', `${file} was left as it is: ${messageOf(error)}. Mend it, then retry.`);
  }
  if (after === before) return `Berth is already in ${file}.`;
  const backup = existsSync(file) ? `${file}.${Date.now()}.bak` : undefined;
  if (backup) copyFileSync(file, backup);
  mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, after);
  return `Added Berth to ${file}.${backup ? ` The earlier version is ${backup}.` : ''} Restart ${name} to use it.`;
}
