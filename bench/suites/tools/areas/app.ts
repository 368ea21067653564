import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { store, storeConversation } from '../../../lib/index.ts';
import { type Cases, type Stage, until } from '../stage.ts';

/** Usually 5,000 audit records, 2,000 lines of log, 1,000 messages, 5 clients, 20 grants and 2 waiting requests. */
export async function app(stage: Stage): Promise<Cases> {
  const { call, mine, many, repeat, size, folder, afterwards } = stage;
  const { home, projectId } = stage.berth;
  // One statement, since `createMany` holds this process up for long at these sizes.
  const audit = (): Promise<void> =>
    store(
      home,
      (db) => db.$executeRaw`
        WITH RECURSIVE turn(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM turn WHERE n < ${size(5000)})
        INSERT INTO AuditRecord (at, toolName, outcome, durationMs, callerKind, callerId, callerName, projectId, arguments)
        SELECT ${new Date().toISOString()}, iif(n % 500, 'workspace_read_file', 'git_push'), 'ok', 2, 'ui', 'ui', 'Browser',
          ${projectId}, '{"path":"src/cart.ts"}' FROM turn`,
    );
  await audit();
  const line = (index: number): string =>
    JSON.stringify({ level: index % 200 ? 30 : 50, time: Date.now(), msg: `event ${index}` });
  appendFileSync(join(home, 'logs/berth.log'), `${many(2000, line).join('\n')}\n`);
  await storeConversation(stage.berth, 'Long', size(1000));
  const [{ clientId } = { clientId: '' }] = await repeat(5, (index) =>
    call('mcp_client_create', { name: `Client ${index}` }),
  );
  const grant = (turn: unknown) => ({ kind: 'command' as const, target: `make task${turn}` });
  await repeat(20, (index) => call('grant_create', grant(`-${index}`)));
  const bench = (await call('client_list', {})).clients.find(({ name }) => name === 'Bench')?.clientId ?? '';
  await call('client_set_mode', { clientId: bench, mode: 'ask' });
  const ask = async (turn: unknown): Promise<string> => {
    stage.isDelegate = true;
    mine('shell_run', { command: `echo asked${turn}.` }).catch(() => {});
    const isIt = (request: object): boolean => JSON.stringify(request).includes(`asked${turn}.`);
    return (await until(async () => (await call('permission_list', {})).requests.find(isIt))).requestId;
  };
  const connecting = call('mcp_connect', { name: 'Editor', path: folder });
  const { requestId } = await until(async () => (await call('permission_list', {})).requests[0]);
  await call('permission_decide', { requestId, allow: true });
  await connecting;
  await repeat(2, (index) => ask(`-${index}`));
  const key = 'checkpoints.keep';
  return {
    app_health: {},
    app_tools: {},
    app_doctor: {},
    app_state: { name: 'grants' },
    app_logs: { level: 'error' },
    app_storage: {},
    app_bug_report: {},
    audit_list: { toolName: 'git_push' },
    login_create: {},
    client_list: {},
    client_set_mode: (turn) => ({ clientId, mode: turn % 2 ? 'auto' : 'ask' }),
    client_revoke: async () => ({ clientId: (await call('token_create', { name: 'Passing' })).clientId }),
    token_create: { name: 'Script' },
    mcp_client_create: { name: 'Agent' },
    mcp_connect: { name: 'Editor', path: folder },
    permission_list: {},
    permission_decide: async (turn) => ({ requestId: await ask(turn), allow: false }),
    grant_list: {},
    grant_revoke: (turn) => call('grant_create', grant(turn)),
    grant_create: grant,
    settings_list: {},
    settings_get: { key },
    settings_set: (turn) => ({ key, value: 100 + (turn % 100) }),
    settings_reset: () => call('settings_set', { key, value: 100 }).then(() => ({ key })),
    recovery_status: {},
    recovery_back_up: {},
    recovery_accept: {},
    app_prune: { part: 'database' },
    audit_clear: () => {
      afterwards.push(audit);
      return {};
    },
    app_stop: () => {
      afterwards.push(stage.restart);
      return {};
    },
    recovery_restore: () => call('recovery_back_up', {}),
  };
}
