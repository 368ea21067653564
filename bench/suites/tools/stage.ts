import { execFileSync } from 'node:child_process';
import { createServer, type RequestListener } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { Connection } from '../../../cli/connection.ts';
import type { Collections, ToolInput, ToolName, ToolOutput } from '../../../server/api.ts';
import type { ScriptedModel } from '../../../server/features/model/testing/scripted-model.ts';
import {
  type BenchBerth,
  defer,
  listenOnLoopback,
  scratchFolder,
  sourceFiles,
  startBerth,
  startModel,
  writeFiles,
} from '../../lib/index.ts';
import { CATALOGUE, type Clients, connect } from './interfaces.ts';

/** A tool's arguments. Where it needs a project, the stage's is the default. */
type Arguments<Name extends ToolName> = Omit<ToolInput<Name>, 'projectId'> & { projectId?: string };
/** The arguments, or a function that sets up one call, off the clock, and gives them. `turn` is never the same twice. */
export type Case<Given = object> = Given | ((turn: number) => Given | Promise<Given>);
/** They are measured in this order. */
export type Cases = { [Name in ToolName]?: Case<Arguments<Name>> };
type Call = <Name extends ToolName>(name: Name, args: Arguments<Name>) => Promise<ToolOutput<Name>>;

export interface Area {
  setUp(stage: Stage): Promise<Cases>;
  /** Source files in its project, at the usual size. */
  files: number;
}

/** A server with a project open, on which one area's tools are measured at one size. */
export interface Stage {
  berth: BenchBerth;
  clients: Clients;
  folder: string;
  /** The project's source files. */
  paths: string[];
  /** `bench/scripted`. It also stands in for Ollama. */
  model: ScriptedModel;
  /** Whether the coming call is the MCP client's. */
  isDelegate: boolean;
  /** Runs once the coming call has ended, off the clock. */
  afterwards: (() => unknown)[];
  /** A usual count, at this stage's size. */
  size(usual: number): number;
  /** That many things. */
  many<Item>(usual: number, make: (index: number) => Item): Item[];
  /** Does something that many times, in turn. */
  repeat<Item>(usual: number, make: (index: number) => Promise<Item>): Promise<Item[]>;
  /** A module of that many lines. */
  code(usual: number, mark?: unknown): string;
  /** Calls as the owner. */
  call: Call;
  /** Calls as whoever makes the coming call, for what belongs to its caller: a claim, a terminal, a read. */
  mine: Call;
  /** What the server pushes to the page. */
  pushed<Name extends keyof Collections>(name: Name): Promise<Collections[Name][]>;
  withProject(tool: string, args: object): object;
  write(path: string, text: string): void;
  git(...args: string[]): string;
  restart(): Promise<void>;
}

const PATIENCE_MS = 20_000;
/** So that an area's first tools do not pay for compiling the transports. */
const WARM_UP_CALLS = 50;

export async function until<Value>(check: () => Promise<Value>): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await delay(10)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`This never became true: ${check}`);
}

/** A web server on loopback. Resolves to its origin. */
export async function serve(listener: RequestListener): Promise<string> {
  return `http://127.0.0.1:${await listenOnLoopback(createServer(listener))}`;
}

export async function openStage(scale: number, files: number): Promise<Stage> {
  const sources = [...sourceFiles(files * scale)];
  const folder = scratchFolder(sources);
  const model = await startModel();
  const env = {
    OLLAMA_HOST: model.origin,
    HOME: scratchFolder([['.gitconfig', '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n']]),
  };
  const berth = await startBerth(folder, undefined, env);
  const { projectId, home } = berth;
  await berth.call('model_provider_add', { name: 'bench', kind: 'openai-compatible', baseUrl: model.baseUrl });
  const { token } = await berth.call('mcp_client_create', { name: 'Bench', projectId, mode: 'auto' });
  let delegate = await Connection.open(berth.socket, token);
  const stage: Stage = {
    berth,
    clients: await connect(berth, { url: `${berth.url}/mcp`, token }),
    folder,
    paths: sources.map(([path]) => path),
    model,
    isDelegate: false,
    afterwards: [],
    size: (usual) => usual * scale,
    many: (usual, make) => Array.from({ length: usual * scale }, (_, index) => make(index)),
    async repeat(usual, make) {
      const made = [];
      for (let index = 0; index < usual * scale; index++) made.push(await make(index));
      return made;
    },
    code: (usual, mark = '') =>
      stage.many(usual, (line) => `export const line${line} = 'text ${line}${line % 30 ? '' : mark}';\n`).join(''),
    call: (name, args) => stage.berth.call(name, stage.withProject(name, args) as never),
    mine: (name, args) =>
      (stage.isDelegate ? delegate : stage.berth).call(name, stage.withProject(name, args) as never),
    pushed: async (name) => (await stage.call('app_state', { name })).items as never,
    withProject: (tool, args) =>
      CATALOGUE.get(tool)?.inputSchema.required?.includes('projectId') ? { projectId, ...args } : args,
    write: (path, text) => writeFiles(folder, [[path, text]]),
    git: (...args) =>
      execFileSync('git', args, { cwd: folder, env: berth.env, encoding: 'utf8', stdio: 'pipe' }).trim(),
    async restart() {
      await stage.clients.close();
      await stage.berth.stop();
      stage.berth = await startBerth(folder, home, env);
      stage.clients = await connect(stage.berth, { url: `${stage.berth.url}/mcp`, token });
      delegate = await Connection.open(stage.berth.socket, token);
      defer(stage.clients.close);
    },
  };
  defer(stage.clients.close);
  for (let count = 0; count < WARM_UP_CALLS; count++)
    await Promise.all((['UI', 'tRPC', 'MCP'] as const).map((through) => stage.clients[through]('app_health', {})));
  return stage;
}
