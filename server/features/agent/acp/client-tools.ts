import { type ClientApp, RequestError } from '@agentclientprotocol/sdk';
import type { Core } from '../../../core/index.ts';
import { quoteForShell } from '../../../protocol/processes/shell.ts';
import type { ToolProgress } from '../../../protocol/result.ts';
import type { Turn } from '../turns/turn.ts';

interface Exit {
  exitCode: number | null;
  signal?: string;
}

interface Terminal {
  controller: AbortController;
  output: string;
  truncated: boolean;
  exit?: Exit;
  ended: Promise<Exit>;
}

const MAX_OUTPUT = 1_000_000;
const MAX_WAIT_SECONDS = 86_400;

/** Serves `fs/*` and `terminal/*` as calls to the registry, under the conversation's own authority. */
export function serveClientTools(app: ClientApp, { registry }: Core, currentTurn: () => Turn | undefined): void {
  const terminals = new Map<string, Terminal>();
  let created = 0;

  const call = async <Content>(
    name: string,
    args: object,
    signal: AbortSignal,
    onProgress?: (event: ToolProgress) => void,
  ): Promise<Content> => {
    const turn = currentTurn();
    if (!turn) throw new RequestError(-32603, 'PERMISSION_DENIED: No turn is under way.');
    const result = await registry.call(turn.caller, name, args, {
      signal: AbortSignal.any([signal, turn.signal]),
      onProgress,
    });
    if (result.ok) return result.content as Content;
    const { code, message } = result.error;
    // Agents tell a missing file, which they may go on to create, by these words.
    throw code === 'NOT_FOUND'
      ? new RequestError(-32002, `Resource not found: ${message}`)
      : new RequestError(-32603, `${code}: ${message}`);
  };
  const terminalOf = ({ terminalId }: { terminalId: string }): Terminal => {
    const terminal = terminals.get(terminalId);
    if (!terminal) throw RequestError.resourceNotFound(terminalId);
    return terminal;
  };

  app.onRequest('fs/read_text_file', async ({ params: { path, line, limit }, signal }) => {
    const first = line || 1;
    const endLine = limit ? first + limit - 1 : undefined;
    // A delegate reads a long file in parts, and an agent that got only the first might write that back.
    let content = '';
    for (let startLine = first; ; ) {
      const part = await call<{ text: string; endLine: number; truncated: boolean }>(
        'workspace_read_file',
        { path, startLine, endLine },
        signal,
      );
      content += part.text;
      if (!part.truncated) return { content };
      if (!/[\r\n]$/.test(part.text))
        throw new RequestError(-32603, `LIMIT_EXCEEDED: Line ${part.endLine} of ${path} is too long to read.`);
      startLine = part.endLine + 1;
    }
  });
  app.onRequest('fs/write_text_file', async ({ params: { path, content }, signal }) => {
    await call('workspace_write_file', { path, text: content }, signal);
    return {};
  });

  app.onRequest('terminal/create', ({ params: { command, args = [], env = [], cwd, outputByteLimit } }) => {
    const limit = Math.min(MAX_OUTPUT, outputByteLimit ?? MAX_OUTPUT);
    const controller = new AbortController();
    const show = (output: string): void => {
      const bytes = Buffer.from(output);
      terminal.truncated ||= bytes.length > limit;
      terminal.output =
        bytes.length > limit ? bytes.toString('utf8', bytes.length - limit).replace(/^\uFFFD+/, '') : output;
    };
    const input = {
      // Agents send either a whole command line, or a program with its arguments.
      command: args.length > 0 ? [command, ...args].map(quoteForShell).join(' ') : command,
      folder: cwd ?? undefined,
      env: env.length > 0 ? Object.fromEntries(env.map(({ name, value }) => [name, value])) : undefined,
      waitSeconds: MAX_WAIT_SECONDS,
      maxOutput: MAX_OUTPUT,
    };
    const ended = call<{ exitCode: number | null; output: string }>(
      'shell_run',
      input,
      controller.signal,
      ({ output }) => output && show(terminal.output + output),
    ).then(
      ({ exitCode, output }): Exit => {
        show(output);
        return { exitCode };
      },
      (error: Error): Exit => {
        if (controller.signal.aborted) return { exitCode: null, signal: 'SIGTERM' };
        show(terminal.output + error.message);
        return { exitCode: 126 };
      },
    );
    const terminal: Terminal = {
      controller,
      output: '',
      truncated: false,
      ended: ended.then((exit) => (terminal.exit = exit)),
    };
    const terminalId = `terminal_${++created}`;
    terminals.set(terminalId, terminal);
    return { terminalId };
  });
  app.onRequest('terminal/output', ({ params }) => {
    const { output, truncated, exit } = terminalOf(params);
    return { output, truncated, exitStatus: exit };
  });
  app.onRequest('terminal/wait_for_exit', ({ params }) => terminalOf(params).ended);
  app.onRequest('terminal/kill', ({ params }) => {
    terminalOf(params).controller.abort();
    return {};
  });
  app.onRequest('terminal/release', ({ params }) => {
    terminalOf(params).controller.abort();
    terminals.delete(params.terminalId);
    return {};
  });
}
