import * as z from 'zod';
import { type Core, defineTool, type Tool } from '../../../core/index.ts';
import type { CustomTool } from '../../../protocol/agents/connectors.ts';
import { ProjectId } from '../../../protocol/schemas.ts';
import { untrusted } from '../../driver/index.ts';
import { Job, OutputLog, Variables } from '../../process/index.ts';
import type { Projects } from '../../project/index.ts';
import { request } from '../../research/index.ts';
import { requestOf, type Values } from './http.ts';

const TIME_LIMIT_MS = 180_000;
const MAX_OUTPUT_CHARACTERS = 30_000;

function shapeOf({ parameters }: CustomTool): Record<string, z.ZodType<string | undefined>> {
  return Object.fromEntries(
    parameters.map(({ name, description, isRequired }) => {
      const text = Variables.valueType;
      return [name, (isRequired ? text : text.optional()).describe(description)];
    }),
  );
}

/** Arguments reach the command as environment variables, so the shell never parses them. */
export function shellTool(core: Core, projects: Projects, definition: CustomTool): Tool {
  const { description, parameters, command = '' } = definition;
  return defineTool({
    description,
    capabilities: ['run-process'],
    timeoutMs: TIME_LIMIT_MS,
    input: z.object({ ...shapeOf(definition), projectId: ProjectId }),
    output: z.object({ exitCode: z.int(), output: z.string(), truncated: z.boolean() }),
    run: async ({ projectId, ...values }, { caller, signal }) => {
      const env = core.children.environment(caller);
      for (const { name } of parameters) env[`ARG_${name}`] = (values as Values)[name] ?? '';
      const log = new OutputLog();
      const job = new Job(core.children, { command, cwd: projects.get(projectId).path, env, isServer: false }, log);
      signal.addEventListener('abort', () => void job.end());
      const { exitCode } = await job.exited;
      return { exitCode, ...log.summary(MAX_OUTPUT_CHARACTERS) };
    },
    render: ({ exitCode, output }) => `Exit code ${exitCode}\n${output}`.trimEnd(),
  });
}

export function httpTool(definition: CustomTool, readHeaders: () => Promise<Record<string, string>>): Tool {
  const { description, method } = definition;
  return defineTool({
    description,
    capabilities: ['network'],
    timeoutMs: TIME_LIMIT_MS,
    input: z.object(shapeOf(definition)),
    output: z.object({ status: z.int(), text: z.string(), truncated: z.boolean() }),
    run: async (values, { signal }) => {
      const { url, body = null } = requestOf(definition, values);
      const headers = new Headers(await readHeaders());
      if (body && !headers.has('content-type')) headers.set('content-type', 'application/json');
      const { status, text } = await request(url, { method, headers, body, signal });
      return { status, text: text.slice(0, MAX_OUTPUT_CHARACTERS), truncated: text.length > MAX_OUTPUT_CHARACTERS };
    },
    render: ({ status, text, truncated }) =>
      `HTTP ${status}\n${untrusted(text)}${truncated ? '\nThe rest is left out.' : ''}`,
  });
}
