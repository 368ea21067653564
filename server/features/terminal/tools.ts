import { homedir } from 'node:os';
import * as z from 'zod';
import { type Core, defineTool, type Subject } from '../../core/index.ts';
import { type Delegate, isDelegate } from '../../protocol/caller.ts';
import { Columns, Rows, TerminalInfo, TerminalInput } from '../../protocol/processes/terminal.ts';
import { ToolError } from '../../protocol/result.ts';
import { Id, Name, Nothing, ProjectId, ProjectPath } from '../../protocol/schemas.ts';
import { linesMatching, Pattern, WaitSeconds, waitFor } from '../process/index.ts';
import type { Projects } from '../project/index.ts';
import type { TerminalPanes } from './panes.ts';
import { attach } from './stream.ts';
import type { Terminals } from './terminals.ts';

const OneTerminal = z.object({ terminalId: Id.describe('The terminal') });
const Scrollback = z.int().min(0).max(50_000).default(0).describe('Lines above the screen to include');

/** One whole line is judged as that command. Anything else is judged as the exact keys, which no other grant covers. */
function commandOf(data: string): string {
  return /^(\P{Cc}+)(?:\r\n?|\n)$/u.exec(data)?.[1] ?? `(type ${JSON.stringify(data)})`;
}

export const terminalTools = (core: Core, terminals: Terminals, panes: TerminalPanes, projects: Projects) => {
  /** A delegate needs leave for any terminal but those that it opened. */
  const using = (terminalId: string, caller: Delegate, verb: string, code?: string): Subject => {
    const { projectId, title } = terminals.get(terminalId);
    return {
      projectId: projectId ?? '',
      needs: terminals.openerOf(terminalId) === caller.id ? [] : [{ kind: 'terminal', target: terminalId }],
      preview: () => ({ summary: `${verb} the terminal “${title}”.`, code }),
    };
  };
  const reading = ({ terminalId }: { terminalId: string }, caller: Delegate): Subject =>
    using(terminalId, caller, 'Read');
  return {
    terminal_create: defineTool({
      description: 'Open a terminal, for an interactive program. For a plain command, shell_run is simpler.',
      capabilities: ['run-process'],
      input: z.object({
        projectId: ProjectId.optional(),
        folder: ProjectPath.optional().describe('Where it starts, relative to the project'),
        name: Name.optional().describe('Its title'),
        columns: Columns.default(120).describe('Its width, until a window shows it'),
        rows: Rows.default(30).describe('Its height, until a window shows it'),
        show: z.boolean().default(true).describe('Whether to give it a tab'),
      }),
      output: z.object({ terminalId: z.string() }),
      run: async ({ projectId: given, folder, name = null, columns, rows, show }, { caller }) => {
        const projectId = isDelegate(caller) ? caller.projectId : (given ?? null);
        const cwd = projectId ? (await projects.resolveFolder(projectId, folder)).absolute : homedir();
        const terminalId = await terminals.create(caller, { projectId, folder: cwd, name }, { columns, rows });
        // The user always gets to see what an agent runs.
        if (show || isDelegate(caller)) await panes.show(terminalId);
        return { terminalId };
      },
    }),
    terminal_list: defineTool({
      description: 'List the open terminals.',
      capabilities: ['read'],
      input: z.object({ projectId: ProjectId.optional() }),
      output: z.object({ terminals: z.array(TerminalInfo) }),
      run: ({ projectId: given }, { caller }) => {
        const projectId = isDelegate(caller) ? caller.projectId : given;
        const found = terminals.all.values().filter((each) => !projectId || each.projectId === projectId);
        // Where the user has gone with `cd` is theirs, like the rest of the screen.
        const isHidden = ({ terminalId }: TerminalInfo): boolean =>
          isDelegate(caller) && terminals.openerOf(terminalId) !== caller.id;
        return { terminals: found.map((each) => (isHidden(each) ? { ...each, folder: '' } : each)) };
      },
      render: (output) =>
        output.terminals
          .map(
            ({ terminalId, title, status, openedBy }) =>
              `${terminalId} ${title}: ${status}, opened by ${openedBy ?? 'the user'}`,
          )
          .join('\n') || 'No terminal is open.',
    }),
    terminal_write: defineTool({
      description: 'Type into a terminal. End a line with \\r to press Enter; \\u0003 is Ctrl+C.',
      capabilities: ['run-process'],
      input: OneTerminal.extend({ data: TerminalInput.describe('The keys') }),
      unlogged: ['data'],
      output: Nothing,
      subject: ({ terminalId, data }, caller) => ({
        ...using(terminalId, caller, 'Type into', commandOf(data)),
        command: commandOf(data),
      }),
      run: async ({ terminalId, data }) => {
        const session = await terminals.wake(terminalId);
        if (!session.isRunning)
          throw new ToolError('CONFLICT', 'The shell in this terminal has exited. Open a new terminal.');
        session.type(data);
        return {};
      },
    }),
    terminal_read: defineTool({
      description: "Read a terminal's screen as text.",
      capabilities: ['read'],
      input: OneTerminal.extend({ scrollback: Scrollback }),
      output: z.object({ text: z.string() }),
      subject: reading,
      run: async ({ terminalId, scrollback }) => {
        const { screen } = await terminals.sessionOf(terminalId);
        await screen.settled();
        return { text: screen.lines(scrollback).join('\n').trimEnd() };
      },
      render: ({ text }) => text || 'The screen is empty.',
    }),
    terminal_wait: defineTool({
      description: "Wait until a line on a terminal's screen matches a pattern, and read the screen.",
      capabilities: ['read'],
      timeoutMs: null,
      input: OneTerminal.extend({
        pattern: Pattern.describe('A regular expression. The echo of what was typed can match it too'),
        scrollback: Scrollback,
        waitSeconds: WaitSeconds.describe('How long to wait'),
      }),
      output: z.object({ text: z.string() }),
      subject: reading,
      run: async ({ terminalId, pattern, scrollback, waitSeconds }, { signal }) => {
        const filter = linesMatching(pattern);
        const { screen, exited, disposed } = await terminals.sessionOf(terminalId);
        const check = (): boolean | undefined => {
          const { status } = terminals.get(terminalId);
          return filter(screen.lines(scrollback)).length > 0 || (status === 'exited' ? false : undefined);
        };
        const found = await waitFor(check, [screen.output, exited, disposed], waitSeconds, signal);
        const text = screen.lines(scrollback).join('\n').trimEnd();
        if (found) return { text };
        if (found === false) throw new ToolError('CONFLICT', `The shell exited before ${pattern} appeared.`);
        throw new ToolError('TIMEOUT', `${pattern} did not appear in ${waitSeconds} s. terminal_read shows what did.`);
      },
      render: ({ text }) => text,
    }),
    terminal_close: defineTool({
      description: 'Close a terminal, ending all that runs in it.',
      capabilities: ['run-process'],
      input: OneTerminal,
      output: Nothing,
      subject: (input, caller) => ({
        ...using(input.terminalId, caller, 'End all that runs in'),
        releasesOwn: terminals.openerOf(input.terminalId) === caller.id,
      }),
      run: ({ terminalId }) => panes.close(terminals.get(terminalId).terminalId).then(() => ({})),
    }),
    terminal_resize: defineTool({
      description: "Set a terminal's size, until a window sets it again.",
      capabilities: ['owner'],
      input: OneTerminal.extend({ columns: Columns.describe('Its width'), rows: Rows.describe('Its height') }),
      output: Nothing,
      run: async ({ terminalId, ...size }) => {
        (await terminals.sessionOf(terminalId)).screen.resize(size);
        return {};
      },
    }),
    terminal_rename: defineTool({
      description: "Name a terminal. With no name, its title is its foreground program's.",
      capabilities: ['owner'],
      input: OneTerminal.extend({ name: z.string().trim().max(200).default('').describe('Its title') }),
      output: Nothing,
      run: ({ terminalId, name }) => terminals.rename(terminalId, name).then(() => ({})),
    }),
    terminal_reopen: defineTool({
      description:
        'Start a new shell in a terminal that was closed or has exited, under its scrollback and in its folder.',
      capabilities: ['owner'],
      input: OneTerminal,
      output: Nothing,
      run: async ({ terminalId }) => {
        await terminals.reopen(terminalId);
        await terminals.startShell(terminalId);
        return {};
      },
    }),
    terminal_attach: defineTool({
      description: "Get a ticket for a terminal's stream.",
      capabilities: ['owner'],
      input: OneTerminal.extend({ viewerId: Id.describe('An id that the window keeps when it attaches again') }),
      output: z.object({ ticket: z.string() }),
      run: async ({ terminalId, viewerId }, { caller }) => {
        const session = await terminals.wake(terminalId);
        const ticket = core.endpoints.openStream(caller, (socket) =>
          terminals.all.get(terminalId) ? attach(socket, session, viewerId) : socket.close(),
        );
        return { ticket };
      },
    }),
  };
};
