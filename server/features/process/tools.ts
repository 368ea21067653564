import * as z from 'zod';
import { type Core, defineTool, type Subject } from '../../core/index.ts';
import { isDelegate } from '../../protocol/caller.ts';
import { Port, ProcessInfo } from '../../protocol/processes/process.ts';
import { DEV_SERVERS, describeProcess, isAlive } from '../../protocol/processes/process-status.ts';
import { ToolError } from '../../protocol/result.ts';
import { Id, Nothing, ProjectId } from '../../protocol/schemas.ts';
import type { Projects } from '../project/index.ts';
import { envMask, masked } from './env-secrets.ts';
import { followLog } from './follow-log.ts';
import type { Processes } from './processes.ts';
import { linesMatching, Pattern, WaitSeconds, waitFor } from './waiting.ts';

const OneProcess = z.object({ processId: Id.describe('The process') });
const Lines = z.int().min(0).max(100_000).default(100).describe('How many of the last lines');
const MAX_TEXT_CHARACTERS = 30_000;
const WAIT_TAIL_LINES = 20;
/** A viewer with this much unsent has stopped reading. It starts afresh when it attaches again. */
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;

export const processTools = (core: Core, processes: Processes, projects: Projects) => {
  const reading = ({ processId }: { processId: string }): Subject => ({
    projectId: processes.get(processId).projectId,
    needs: processes.isPrivate(processId) ? [{ kind: 'terminal', target: processId }] : [],
  });
  return {
    process_list: defineTool({
      description: "List the project's dev servers and commands, with their addresses and listening ports.",
      capabilities: ['read'],
      input: z.object({ projectId: ProjectId }),
      output: z.object({ processes: z.array(ProcessInfo), ports: z.array(Port) }),
      run: async ({ projectId }, context) => {
        projects.get(projectId);
        await processes.refreshPorts();
        const all = processes.list(projectId);
        const shown = isDelegate(context.caller) ? all.filter(({ processId }) => !processes.isPrivate(processId)) : all;
        return {
          processes: await Promise.all(shown.map((info) => masked(projects, info, context))),
          ports: processes.ports.all.values(projectId),
        };
      },
      render: (output) => output.processes.map(describeProcess).join('\n') || 'Nothing has been run.',
    }),
    process_logs: defineTool({
      description: "Read or search a process's output, as plain text.",
      capabilities: ['read'],
      input: OneProcess.extend({
        lines: Lines,
        search: Pattern.optional().describe('Only lines that match this regular expression, in any case'),
        after: z.int().min(0).default(0).describe('Only what came after this position, from an earlier call'),
      }),
      output: z.object({ text: z.string(), position: z.int(), truncated: z.boolean() }),
      subject: reading,
      run: async ({ processId, lines, search, after }, context) => {
        const mask = await envMask(projects, processes.get(processId), context);
        const log = await processes.logOf(processId);
        const all = mask(log.lines(log.known(after)));
        const found = search ? linesMatching(search, 'i')(all) : all;
        const whole = found.slice(Math.max(0, found.length - lines)).join('\n');
        const text = isDelegate(context.caller) ? whole.slice(-MAX_TEXT_CHARACTERS) : whole;
        return { text, position: log.end, truncated: found.length > lines || text !== whole };
      },
      render: ({ text, position, truncated }) => `${truncated ? '[…]\n' : ''}${text}\n[position ${position}]`,
    }),
    process_wait: defineTool({
      description:
        'Wait until a process prints a pattern or listens on a port. With neither, wait until a dev server is ready ' +
        'or a command exits. It also returns when the process ends.',
      capabilities: ['read'],
      timeoutMs: null,
      input: OneProcess.extend({
        pattern: Pattern.optional().describe('A regular expression for a line of output'),
        after: z.int().min(0).default(0).describe('Look for the pattern after this position, from process_logs'),
        port: z.int().min(1).max(65_535).optional().describe('A port for it to listen on'),
        waitSeconds: WaitSeconds.describe('How long to wait'),
      }),
      output: z.object({ met: z.boolean(), process: ProcessInfo, text: z.string() }),
      subject: reading,
      run: async ({ processId, pattern, after, port, waitSeconds }, context) => {
        const mask = await envMask(projects, processes.get(processId), context);
        const log = await processes.logOf(processId);
        const filter = pattern ? linesMatching(pattern) : undefined;
        const from = log.known(after);
        let match: string | undefined;
        const check = (): boolean | undefined => {
          const info = processes.get(processId);
          match ??= filter?.(mask(log.lines(from)))[0];
          const isListening = processes.ports.of(processId).some((each) => each.port === port);
          const isDone = info.kind === 'run' ? info.url !== undefined : info.exitCode !== undefined;
          const isMet = filter || port ? (!filter || match !== undefined) && (!port || isListening) : isDone;
          return isMet || (isAlive(info) ? undefined : false);
        };
        const events = [processes.changed, processes.portsChanged, ...(filter ? [log.appended] : [])];
        const met = await waitFor(check, events, waitSeconds, context.signal);
        const text = match?.slice(0, MAX_TEXT_CHARACTERS) ?? mask(log.tail(WAIT_TAIL_LINES)).join('\n');
        if (met !== undefined) return { met, process: await masked(projects, processes.get(processId), context), text };
        throw new ToolError(
          'TIMEOUT',
          `That did not happen in ${waitSeconds} s. The process still runs. Last output:\n${text}`,
        );
      },
      render: ({ met, process, text }) => `${met ? '' : 'It ended first. '}${describeProcess(process)}\n${text}`,
    }),
    process_tree: defineTool({
      description: 'List all that a process has started, with pids and ports.',
      capabilities: ['read'],
      input: OneProcess,
      output: z.object({
        tree: z.array(z.object({ pid: z.int(), parentPid: z.int(), name: z.string(), ports: z.array(z.int()) })),
      }),
      subject: reading,
      run: async ({ processId }) => {
        const [members] = await Promise.all([processes.treeOf(processId), processes.refreshPorts()]);
        const portsOf = (pid: number): number[] =>
          processes.ports.of(processId).flatMap((each) => (each.pid === pid ? each.port : []));
        return { tree: members.map(({ pid, parentPid, name }) => ({ pid, parentPid, name, ports: portsOf(pid) })) };
      },
    }),
    process_stop: defineTool({
      description: 'Stop a process and all that it started.',
      capabilities: ['run-process'],
      input: OneProcess,
      output: Nothing,
      subject: ({ processId }, caller) => {
        const { projectId, kind, name } = processes.get(processId);
        const isForeign = kind === 'terminal' && processes.ports.of(processId).some(({ isOwn }) => !isOwn);
        const isTheUsers = isForeign || processes.isPrivate(processId);
        return {
          projectId,
          needs: isTheUsers ? [DEV_SERVERS, { kind: 'terminal', target: processId }] : [DEV_SERVERS],
          preview: () => ({ summary: `Stop ${name}.` }),
          releasesOwn: kind === 'command' && processes.wasStartedBy(processId, caller),
        };
      },
      run: ({ processId }) => processes.stop(processId).then(() => ({})),
    }),
    process_remove: defineTool({
      description: 'Stop a process, and remove it and its log from the list.',
      capabilities: ['owner'],
      input: OneProcess,
      output: Nothing,
      run: ({ processId }) => processes.remove(processes.get(processId).processId).then(() => ({})),
    }),
    process_follow: defineTool({
      description: "Send a process's output, with its colours, as progress events until it ends.",
      capabilities: ['owner', 'read'],
      timeoutMs: null,
      input: OneProcess.extend({ lines: Lines }),
      output: z.object({ process: ProcessInfo }),
      run: async ({ processId, lines }, { signal, progress }) => {
        const log = await processes.logOf(processId);
        const earlier = log.since(0).split(/(?<=\n)/);
        progress({ output: earlier.slice(Math.max(0, earlier.length - lines)).join('') });
        const stop = followLog(log, (output) => progress({ output }));
        const { startedAt } = processes.get(processId);
        const isOver = (info: ProcessInfo): true | undefined =>
          !isAlive(info) || info.startedAt !== startedAt || undefined;
        await waitFor(() => isOver(processes.get(processId)), [processes.changed], 2 ** 21, signal).finally(stop);
        return { process: processes.get(processId) };
      },
    }),
    process_attach: defineTool({
      description: "Get a ticket for a stream of a process's output.",
      capabilities: ['owner', 'read'],
      input: OneProcess,
      output: z.object({ ticket: z.string() }),
      run: async ({ processId }, { caller }) => {
        const log = await processes.logOf(processId);
        const ticket = core.endpoints.openStream(caller, (socket) => {
          const send = (text: string): void =>
            socket.bufferedAmount > MAX_UNSENT_BYTES ? socket.terminate() : socket.send(Buffer.from(text));
          send(log.since(0));
          socket.once('close', followLog(log, send));
        });
        return { ticket };
      },
    }),
  };
};
