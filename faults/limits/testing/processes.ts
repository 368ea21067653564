import { counts, cuts, givesUp, refuses, type Trial, text } from './trial.ts';

export const PROCESS_TRIALS: Trial[] = [
  counts('run: Processes running at once', 64, ({ attempt, projectId }) =>
    attempt('shell_run', { projectId, command: 'sleep 600', waitSeconds: 0 }),
  ),
  cuts(
    'run: A log',
    2_000_000,
    async ({ call, projectId }, size) => {
      const { processId } = await call('shell_run', { projectId, command: `yes ${'x'.repeat(99)} | head -c ${size}` });
      const { position, text: kept } = await call('process_logs', { processId, lines: 100_000 });
      return size < 2_000_000 ? position : kept.length;
    },
    50,
  ),
  cuts(
    'run: Finished commands that are kept',
    20,
    async ({ call, projectId }, count) => {
      for (let run = 0; run < count; run++) await call('shell_run', { projectId, command: 'true' });
      return (await call('app_state', {})).counts.processes;
    },
    3,
  ),
  refuses('run: A command line', 40_000, ({ attempt, projectId }, size) =>
    attempt('shell_run', { projectId, command: `: ${'x'.repeat(size)}` }),
  ),
  cuts(
    "run: `shell_run`'s output",
    1_000_000,
    async ({ call, projectId }, size) =>
      (
        await call('shell_run', {
          projectId,
          command: `yes ${'x'.repeat(98)} | head -c ${size + 1}`,
          maxOutput: 1_000_000,
        })
      ).output.length,
    100,
  ),
  givesUp(
    'run: A wait',
    45,
    async ({ call, projectId }) =>
      () =>
        call('shell_run', { projectId, command: 'sleep 600' }),
  ),
  counts('terminal: Open terminals', 100, ({ attempt, projectId }) => attempt('terminal_create', { projectId })),
  cuts(
    'terminal: Closed terminals that can be reopened',
    10,
    async ({ call, attempt, projectId }, count) => {
      const terminals = [];
      while (terminals.length < count) terminals.push(await call('terminal_create', { projectId }));
      for (const terminal of terminals) await call('terminal_close', terminal);
      return (await Promise.all(terminals.map((terminal) => attempt('terminal_reopen', terminal)))).filter(
        ({ ok }) => ok,
      ).length;
    },
    3,
  ),
  refuses('terminal: Size', 1000, ({ attempt }, columns) =>
    attempt('terminal_create', { columns, rows: Math.floor(columns / 2) }),
  ),
  cuts('terminal: Scrollback', 50_000, async ({ call }, count) => {
    await call('settings_set', { key: 'terminal.scrollback', value: 50_000 });
    const { terminalId } = await call('terminal_create', {});
    await call('terminal_write', { terminalId, data: `seq ${count}; echo "the" "end"\r` });
    await call('terminal_wait', { terminalId, pattern: 'the end', waitSeconds: 200 });
    return (await call('terminal_read', { terminalId, scrollback: 50_000 })).text.split('\n').length;
  }),
  refuses('terminal: One `terminal_write`', 1_000_000, async ({ call, attempt }, size) => {
    const { terminalId } = await call('terminal_create', {});
    await call('terminal_write', { terminalId, data: 'stty -echo; echo "the" "start"; exec cat >/dev/null\r' });
    await call('terminal_wait', { terminalId, pattern: 'the start' });
    return attempt('terminal_write', { terminalId, data: text(size) });
  }),
];
