import { ToolError, type ToolResult } from '../server/protocol/result.ts';
import { readProjectArguments } from './catalogue.ts';
import type { CallOptions, Connection } from './connection.ts';
import { printProgress, printResult } from './output.ts';
import { withServer } from './server.ts';

const EXIT_INTERRUPTED = 130;

export interface CommonFlags {
  json?: boolean;
  timeout?: number;
}

async function withProject(connection: Connection, name: string, args: object): Promise<object> {
  // A delegate's project is filled in by the server.
  if ('projectId' in args || connection.isDelegate) return args;
  const { takenBy, neededBy } = readProjectArguments();
  if (!takenBy.includes(name)) return args;
  const { projectId } = await connection.call('project_find', { path: process.cwd() });
  if (projectId) return { ...args, projectId };
  if (!neededBy.includes(name)) return args;
  throw new ToolError(
    'VALIDATION_ERROR',
    `No open project holds ${process.cwd()}. Run \`berth open\` there, or give a projectId.`,
  );
}

/** Calls a tool for the project that holds the current folder. Ctrl+C cancels it. */
export async function callHere(
  connection: Connection,
  name: string,
  args: object,
  options: CallOptions = {},
): Promise<ToolResult> {
  const controller = new AbortController();
  const cancel = (): void => {
    process.exitCode = EXIT_INTERRUPTED;
    controller.abort();
  };
  const filled = await withProject(connection, name, args);
  process.once('SIGINT', cancel);
  try {
    return await connection.attempt(name, filled, { signal: controller.signal, onProgress: printProgress, ...options });
  } finally {
    process.off('SIGINT', cancel);
  }
}

export async function runTool(name: string, args: object, { json = false, timeout }: CommonFlags): Promise<void> {
  printResult(await withServer((connection) => callHere(connection, name, args, { timeoutMs: timeout })), json);
}
