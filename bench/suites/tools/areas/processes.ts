import type { Cases, Stage } from '../stage.ts';

/** Usually 1,000 lines of output, 2 terminals, and 3 packages with 10 scripts each. */
export async function processes(stage: Stage): Promise<Cases> {
  const { call, mine, many, repeat, write, size, afterwards, berth } = stage;
  const { projectId } = berth;
  const print = `seq -f 'compiled module %g in 12 ms' ${size(1000)}`;
  const scripts = Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`task${index}`, 'true']));
  write('package.json', JSON.stringify({ workspaces: ['apps/*'], scripts }));
  many(3, (index) => write(`apps/app${index}/package.json`, JSON.stringify({ name: `app${index}`, scripts })));
  await call('settings_set', { key: 'run.openPage', value: 'never' });
  await repeat(3, (index) => call('configuration_save', { name: `serve${index}`, command: `${print}; sleep 600` }));
  const printed = async (name: string): Promise<{ processId: string }> => {
    const { processId } = await call('project_run', { name });
    await call('process_wait', { processId, pattern: `module ${size(1000)} ` });
    return { processId };
  };
  const running = await printed('serve0');
  const { processId } = await call('shell_run', { command: print });
  const terminal = async (): Promise<{ terminalId: string }> => {
    const { terminalId } = await mine('terminal_create', { projectId, show: false });
    await mine('terminal_write', { terminalId, data: `${print}\r` });
    await mine('terminal_wait', { terminalId, pattern: `module ${size(1000)} ` });
    return { terminalId };
  };
  stage.isDelegate = true;
  const [full = { terminalId: '' }] = await repeat(2, terminal);
  return {
    project_inspect: {},
    process_list: {},
    process_logs: { ...running, lines: size(200) },
    process_wait: { ...running, pattern: `module ${size(1000)} `, after: 0 },
    process_tree: running,
    process_attach: running,
    process_follow: { processId, lines: size(200) },
    shell_run: { command: print },
    project_run: () => {
      afterwards.push(async () => call('process_stop', await printed('serve1')));
      return { name: 'serve1' };
    },
    process_restart: () => printed('serve0'),
    process_stop: () => printed('serve1'),
    process_remove: () => printed('serve1'),
    configuration_save: (turn) => ({ name: 'saved', command: `echo ${turn}` }),
    configuration_delete: async () => {
      await call('configuration_save', { name: 'saved', command: 'true' });
      return { name: 'saved' };
    },
    terminal_list: {},
    terminal_read: { ...full, scrollback: size(200) },
    terminal_wait: { ...full, pattern: `module ${size(1000)} ` },
    terminal_resize: (turn) => ({ ...full, columns: 80 + (turn % 40), rows: 24 }),
    terminal_rename: (turn) => ({ ...full, name: `Terminal ${turn}` }),
    terminal_attach: { ...full, viewerId: 'bench' },
    terminal_write: { ...full, data: `# ${'x'.repeat(size(30))}\r` },
    terminal_close: terminal,
    terminal_reopen: async () => {
      await call('terminal_close', full);
      return full;
    },
    terminal_create: { projectId },
  };
}
