import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { defer, scratchFolder, until } from '../../../testing/index.ts';
import { condaPartner } from '../../../testing/partners.ts';
import { randomModel } from './random-model.ts';

const CONTEXT_TOKENS = 16_384;
/** Ollama offers tools only to a model whose template has a place for them. */
const MODELFILE = `FROM ./chat.gguf
PARAMETER num_predict 24
PARAMETER num_thread 1
TEMPLATE """{{ range .Tools }}{{ .Function.Name }} {{ end }}{{ range .Messages }}{{ .Content }}{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}{{ end }}"""
`;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function serve(program: string, args: string[], env: NodeJS.ProcessEnv, readyUrl: string): Promise<void> {
  const child = spawn(program, args, { env, stdio: 'ignore' });
  defer(() => child.kill() && once(child, 'exit'));
  await until(async () => (await fetch(readyUrl)).ok);
}

/** A real Ollama with the random models `chat` and `embed`. Resolves to its address. */
export async function startOllama(): Promise<string> {
  const program = join(condaPartner('ollama=*=cpu*'), 'ollama');
  const cwd = scratchFolder({
    'chat.gguf': randomModel({ contextTokens: CONTEXT_TOKENS }),
    'embed.gguf': randomModel({ isEmbedding: true }),
    chat: MODELFILE,
    embed: 'FROM ./embed.gguf',
  });
  const origin = `http://127.0.0.1:${await freePort()}`;
  const env = { PATH: process.env.PATH, HOME: scratchFolder(), OLLAMA_HOST: origin, OLLAMA_NO_CLOUD: '1' };
  await serve(program, ['serve'], env, `${origin}/api/version`);
  for (const name of ['chat', 'embed'])
    execFileSync(program, ['create', name, '-f', name], { cwd, env, stdio: 'pipe' });
  return origin;
}

/** A real llama.cpp server with the random model `chat`. Resolves to the address of its API. */
export async function startLlamaCpp(): Promise<string> {
  const program = join(condaPartner('llama.cpp=*=cpu*'), 'llama-server');
  const model = join(scratchFolder({ 'chat.gguf': randomModel({ contextTokens: CONTEXT_TOKENS }) }), 'chat.gguf');
  const port = await freePort();
  const args = `--alias chat --host 127.0.0.1 --port ${port} --ctx-size ${CONTEXT_TOKENS} --parallel 1 --threads 1 --n-predict 24 --offline`;
  await serve(
    program,
    ['--model', model, ...args.split(' ')],
    { PATH: process.env.PATH, HOME: scratchFolder() },
    `http://127.0.0.1:${port}/health`,
  );
  return `http://127.0.0.1:${port}/v1`;
}
