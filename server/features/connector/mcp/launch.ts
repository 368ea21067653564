import { basename } from 'node:path';
import * as z from 'zod';
import type { Connector } from '../../../protocol/agents/connectors.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Variables } from '../../process/index.ts';
import { Headers } from '../schemas.ts';

/** How a server is reached, in the shape of an entry of `.mcp.json`. */
export const Launch = z.object({
  command: z.string().trim().min(1).max(4096).optional().describe('The program of a server on stdio'),
  args: z.array(z.string().max(8000)).max(100).default([]).describe("The program's arguments"),
  env: Variables.default({}).describe('Environment variables for the program'),
  url: z.string().trim().min(1).max(2000).optional().describe('In place of command: the address of a server'),
  type: z.enum(['stdio', 'http', 'streamable-http', 'sse']).optional().describe('sse for the older HTTP transport'),
  headers: Headers.default({}).describe('Headers for each request'),
  clientId: z.string().max(500).optional().describe('An OAuth client id, where the server registers none'),
});
export type Launch = z.infer<typeof Launch>;

/** What may be shown of a launch: arguments and paths can hold keys. */
export function outlineOf({ command, url, type }: Launch): Pick<Connector, 'kind' | 'summary'> {
  if (command && !url) return { kind: 'stdio', summary: basename(command) };
  if (!url || command) throw new ToolError('VALIDATION_ERROR', 'Give either command or url.');
  return { kind: type === 'sse' ? 'sse' : 'http', summary: URL.parse(url)?.origin ?? 'HTTP' };
}

/** Fills in `${NAME}` and `${NAME:-default}`. */
export function expand(launch: Launch, variables: NodeJS.ProcessEnv): Launch {
  const fill = (_key: string, value: unknown): unknown =>
    typeof value !== 'string'
      ? value
      : value.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback: string | undefined) => {
          const filled = variables[name] || (fallback ?? variables[name]);
          if (typeof filled === 'string') return filled;
          throw new ToolError('NOT_FOUND', `It needs the variable ${name}. Set that where Berth is started.`);
        });
  return JSON.parse(JSON.stringify(launch), fill);
}
