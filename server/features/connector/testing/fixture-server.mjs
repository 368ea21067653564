// An MCP server on stdio. It adds its process id to the file named by STARTS.
import { appendFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

if (process.env.STARTS) appendFileSync(process.env.STARTS, `${process.pid}\n`);
const server = new McpServer({ name: 'fixture', version: '1' });
const say = (text) => ({ content: [{ type: 'text', text }] });
const inputSchema = z.object({ text: z.string(), projectId: z.string().optional() });

server.registerTool('echo', { inputSchema, annotations: { readOnlyHint: true } }, (args) => say(JSON.stringify(args)));
server.registerTool('place', {}, () => say(`${process.cwd()} ${process.env.GREETING} ${process.env.OPENAI_API_KEY}`));
server.registerTool('fail', {}, () => ({ ...say('No luck'), isError: true }));
server.registerTool('hang', {}, () => new Promise(() => {}));
server.registerTool('crash', {}, () => process.exit(1));
server.registerTool('grow', {}, () => {
  server.registerTool('late', {}, () => say('Here'));
  return say('Grown');
});
await server.connect(new StdioServerTransport());
