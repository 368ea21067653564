import { styleText } from 'node:util';
import { describeRequest } from '../server/protocol/access/needs.ts';
import type { PermissionRequest } from '../server/protocol/access/permissions.ts';
import type { ToolProgress, ToolResult } from '../server/protocol/result.ts';

const MAX_CELL = 80;

type Row = Record<string, unknown>;

function isRow(value: unknown): value is Row {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Control characters in a file name or page title must not steer the user's terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (character) => (character === '\r' ? '' : '\uFFFD'));
}

/** Colours text for a terminal, unless NO_COLOR is set. */
export function paint(
  style: 'bold' | 'dim' | 'red' | 'green' | 'yellow',
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text) : text;
}

/** Fields named `at` or `…At` hold a time in milliseconds. */
function textOf(value: unknown, field = ''): string {
  if (typeof value === 'number' && /^at$|[a-z]At$/.test(field)) return new Date(value).toLocaleString();
  return printable(typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? ''));
}

export function table(rows: Row[]): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const cellOf = (value: unknown, column: number): string => {
    const text = textOf(value, columns[column]).replace(/\s+/g, ' ');
    return typeof value === 'object' && column < columns.length - 1 && text.length > MAX_CELL
      ? `${text.slice(0, MAX_CELL)}…`
      : text;
  };
  const lines = [columns, ...rows.map((row) => columns.map((name, column) => cellOf(row[name], column)))];
  const widths = columns.map((_, column) => lines.reduce((most, line) => Math.max(most, line[column]?.length ?? 0), 0));
  return lines
    .map((line) =>
      line
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .map((line, index) => (index === 0 ? paint('bold', line) : line))
    .join('\n');
}

function hasLongText(row: unknown): boolean {
  return isRow(row) && Object.values(row).some((value) => typeof value === 'string' && value.trim().includes('\n'));
}

/** A match or a problem, as grep and compilers print it, which a terminal makes a link. */
function placeLine(row: unknown): string | undefined {
  if (!isRow(row) || typeof row.path !== 'string' || typeof row.line !== 'number') return undefined;
  const words = [row.severity, row.message ?? row.text].filter((each) => typeof each === 'string');
  if (words.length === 0) return undefined;
  return [paint('bold', printable(`${row.path}:${row.line}`)), ...words.map(printable)].join(': ');
}

function isRequest(row: unknown): row is PermissionRequest {
  return isRow(row) && 'requestId' in row && 'needs' in row;
}

/** A table would cut short the very command or diff that is to be approved. */
function requestBlock(request: PermissionRequest): string {
  return `${paint('bold', `${request.requestId}  ${request.toolName}`)}\n${printable(describeRequest(request))}`;
}

/** A result for people: places a line each, other lists as tables, long text as it is, the rest a field a line. */
export function format(content: unknown): string {
  if (!isRow(content)) return textOf(content);
  const fields = Object.entries(content).map(([name, value]) => {
    if (Array.isArray(value) && value.length === 0) return `${name}: none`;
    if (Array.isArray(value) && value.every(isRequest)) return value.map(requestBlock).join('\n\n');
    if (Array.isArray(value) && value.every(placeLine)) return value.map(placeLine).join('\n');
    if (Array.isArray(value) && value.some(hasLongText)) return value.map(format).join('\n\n');
    if (Array.isArray(value))
      return value.every(isRow) ? table(value) : `${name}:\n  ${value.map((each) => textOf(each)).join('\n  ')}`;
    const text = textOf(value, name);
    return text.includes('\n') ? text.trimEnd() : `${name}: ${text}`;
  });
  return fields.join('\n') || 'Done.';
}

export function printResult(result: ToolResult, json: boolean): void {
  if (!result.ok) process.exitCode ||= 1;
  if (json) console.log(JSON.stringify(result));
  else if (result.ok) console.log(format(result.content));
  else console.error(`${paint('red', result.error.code, process.stderr)}: ${printable(result.error.message)}`);
}

export function printProgress({ message }: ToolProgress): void {
  if (message) console.error(printable(message));
}
