import { once } from 'node:events';
import { createConnection } from 'node:net';
import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { DELEGATE_TOKEN_VARIABLE } from '../../server/protocol/instance.ts';
import { ToolError } from '../../server/protocol/result.ts';
import type { SocketReply, SocketRequest } from '../../server/protocol/socket.ts';
import { MCP_CLIENTS, type McpClientName } from '../mcp-clients.ts';
import { connectOrStart, socketPath } from '../server.ts';

interface McpFlags {
  tools?: string;
  project?: string;
}

const TOOLS_FLAG = ['--tools <toolsets>', 'only these toolsets, as in browser,files (default: all)'] as const;

/** The server speaks MCP on its socket, so this only copies bytes. */
async function serveStdio({ tools, project = '.' }: McpFlags): Promise<void> {
  (await connectOrStart()).close();
  const socket = createConnection({ path: socketPath() ?? '', allowHalfOpen: true });
  const token = process.env[DELEGATE_TOKEN_VARIABLE];
  const requests: SocketRequest[] = [
    ...(token ? [{ type: 'act_as', token } as const] : []),
    { type: 'serve_mcp', path: resolve(project), toolsets: tools?.split(',').map((name) => name.trim()) ?? [] },
  ];
  socket.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));
  const [answer] = await once(socket, 'data');
  const reply: SocketReply = JSON.parse(String(answer).split('\n')[0] ?? '');
  if (reply.type === 'error') {
    socket.destroy();
    throw new ToolError(reply.error.code, reply.error.message);
  }
  process.stdin.pipe(socket).pipe(process.stdout);
  await once(socket, 'end').finally(() => {
    socket.destroy();
    process.stdin.destroy();
  });
}

export function addMcpCommands(program: Command): void {
  const mcp = program
    .command('mcp')
    .description('Serve MCP on standard input and output, starting the server if need be')
    .option(...TOOLS_FLAG)
    .option('--project <folder>', 'the project to work in (default: the one that holds this folder)')
    .action(serveStdio);

  mcp
    .command('install')
    .description("Add Berth to an MCP client's configuration")
    .addArgument(new Argument('<client>').choices(Object.keys(MCP_CLIENTS)))
    .option(...TOOLS_FLAG)
    .action(async (client: McpClientName, _: McpFlags, command: Command) => {
      const { tools } = command.optsWithGlobals<McpFlags>();
      const { installMcp } = await import('../mcp-install.ts');
      console.log(installMcp(client, [process.execPath, __filename, 'mcp', ...(tools ? ['--tools', tools] : [])]));
    });
}
