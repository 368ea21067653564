import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { type Command, Option } from 'commander';
import type { ToolInput, ToolOutput } from '../../server/api.ts';
import { describeRequest } from '../../server/protocol/access/needs.ts';
import type { EntryOf } from '../../server/protocol/agents/agents.ts';
import { MODES, type Mode } from '../../server/protocol/caller.ts';
import { contentOf, ToolError, type ToolProgress } from '../../server/protocol/result.ts';
import type { Connection } from '../connection.ts';
import { printable, printResult } from '../output.ts';
import { callHere } from '../run-tool.ts';
import { withServer } from '../server.ts';

type Preset = NonNullable<ToolInput<'agent_create'>['acp']>['preset'];
type Question = Pick<EntryOf<'question'>, 'text' | 'options'>;

interface AskFlags {
  model?: string;
  acp?: Preset;
  mode?: Mode;
  continue?: boolean;
  agentId?: string;
  file?: string[];
  json?: boolean;
}

/** The terminal's side of a turn: the reply on standard output, and all else on standard error. */
class Dialogue {
  private lines: AsyncIterator<string> | undefined;
  private asking: Promise<unknown> = Promise.resolve();
  private isMidLine = false;

  constructor(
    private readonly connection: Connection,
    private readonly isJson: boolean,
  ) {}

  hear({ output, message, waitingFor }: ToolProgress): void {
    if (waitingFor) this.asking = this.asking.then(() => this.decide(waitingFor)).catch(() => {});
    else if (message) this.note(`· ${message}`);
    else if (output && !this.isJson) {
      process.stdout.write(printable(output));
      this.isMidLine = !output.endsWith('\n');
    }
  }

  note(text: string): void {
    this.endLine();
    console.error(printable(text));
  }

  endLine(): void {
    if (this.isMidLine) process.stdout.write('\n');
    this.isMidLine = false;
  }

  /** The next line of input. Undefined at its end. */
  async read(question: string): Promise<string | undefined> {
    process.stderr.write(question);
    this.lines ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
    const { value } = await this.lines.next();
    if (!process.stdin.isTTY) console.error(value ?? '(no input)');
    return value?.trim();
  }

  /** Puts the agent's question. A number picks one of its options. Undefined at the end of input. */
  async answer({ text, options }: Question): Promise<string | undefined> {
    console.log(printable([text, ...options.map((option, index) => `  ${index + 1}. ${option}`)].join('\n')));
    let line: string | undefined = '';
    while (line === '') line = await this.read(options.length > 0 ? 'A number, or your own answer: ' : 'Answer: ');
    const isNumber = line !== undefined && /^\d+$/.test(line) && !options.includes(line);
    return (isNumber && options[Number(line) - 1]) || line;
  }

  close(): void {
    if (this.lines) process.stdin.destroy();
  }

  private async decide(requestId: string): Promise<void> {
    const request = (await this.connection.call('permission_list', {})).requests.find(
      (each) => each.requestId === requestId,
    );
    if (!request) return;
    this.note(describeRequest(request));
    const answer = (await this.read('Allow? [y]es, [a]lways in this conversation, [N]o: ')) ?? '';
    const isAlways = /^a(lways)?$/i.test(answer);
    const decision = {
      requestId,
      allow: isAlways || /^y(es)?$/i.test(answer),
      lasts: isAlways ? 'conversation' : 'once',
    };
    const result = await this.connection.attempt('permission_decide', decision);
    if (!result.ok) this.note(result.error.message);
  }
}

async function conversationFor(connection: Connection, flags: AskFlags): Promise<string> {
  const { model, mode, acp: preset } = flags;
  let { agentId } = flags;
  if (!agentId) {
    const path = process.cwd();
    const projectId =
      (await connection.call('project_find', { path })).projectId ??
      (await connection.call('project_open', { path })).projectId;
    if (!flags.continue)
      return (await connection.call('agent_create', { projectId, model, mode, acp: preset && { preset } })).agentId;
    agentId = (await connection.call('agent_list', { projectId })).conversations[0]?.agentId;
    if (!agentId)
      throw new ToolError('NOT_FOUND', 'This project has no conversation to continue. Leave out --continue.');
  }
  await connection.call('agent_update', { agentId, model, mode });
  return agentId;
}

async function questionOf(connection: Connection, agentId: string): Promise<Question> {
  const { entries } = await connection.call('agent_read', { agentId, limit: 10 });
  return entries.findLast((entry) => entry.kind === 'question') ?? { text: '', options: [] };
}

async function ask(connection: Connection, request: string, flags: AskFlags): Promise<void> {
  const { json = false } = flags;
  const agentId = await conversationFor(connection, flags);
  const dialogue = new Dialogue(connection, json);
  const onProgress = (event: ToolProgress): void => dialogue.hear(event);
  let attachments = flags.file?.map((file) => ({ kind: 'file', path: resolve(file) }));
  let isUnanswered = false;
  try {
    for (let text: string | undefined = request; text; attachments = undefined) {
      const result = await callHere(
        connection,
        'agent_send',
        { agentId, text, attachments, wait: true },
        { onProgress },
      );
      dialogue.endLine();
      const { reply = '', stopReason } = contentOf(result) as ToolOutput<'agent_send'>;
      await connection.call('agent_update', { agentId, isUnread: false });
      if (json) return printResult({ ok: true, content: { agentId, reply, stopReason } }, true);
      text = stopReason === 'question' ? await dialogue.answer(await questionOf(connection, agentId)) : undefined;
      isUnanswered = stopReason === 'question';
      process.exitCode = stopReason === 'end_turn' ? 0 : 2;
    }
    if (isUnanswered)
      dialogue.note('The turn waits for your answer. Give it with `berth ask --continue`, or in the pane.');
    else if (process.exitCode) dialogue.note('The turn did not finish. Go on with `berth ask --continue`.');
  } finally {
    dialogue.close();
  }
}

export function addAskCommands(program: Command): void {
  program
    .command('ask <request...>')
    .description('Have an agent do something in this project')
    .option('--model <model>', '<provider name>/<model> (default: the one in Settings)')
    .addOption(
      new Option('--acp <preset>', 'use an ACP agent, such as opencode').conflicts(['model', 'continue', 'agentId']),
    )
    .addOption(new Option('--mode <mode>', 'what it may do unasked').choices(MODES))
    .option('-c, --continue', "go on with the project's latest conversation")
    .option('--agent-id <id>', 'go on with this conversation')
    .option(
      '--file <path>',
      'attach a file of the project; repeat it for more',
      (file: string, files: string[] = []) => [...files, file],
    )
    .option('--json', 'print only the result, as JSON')
    .action((words: string[], flags: AskFlags) => {
      const request = words.join(' ');
      if (!request.trim()) throw new ToolError('VALIDATION_ERROR', 'The request is empty.');
      return withServer((connection) => ask(connection, request, flags));
    });
}
