import { Mutex } from 'async-mutex';
import type { TestResult } from '../../protocol/agents/attempts.ts';
import type { Caller } from '../../protocol/caller.ts';
import type { ProcessInfo } from '../../protocol/processes/process.ts';
import { waitFor } from '../process/index.ts';
import type { Services } from './services.ts';
import type { AttemptRecord, Store } from './store.ts';

const TEST_SECONDS = 600;
const TEST_LINES = 60;
const MAX_TEST_CHARACTERS = 8000;
/** What `npm init` writes. */
const NO_TESTS = /no test specified/;

/** Runs an attempt's dev server and tests, and keeps a tab on its app. */
export class Apps {
  /** Suites that ran together would slow each other, and meet on any fixed port. */
  private readonly testing = new Mutex();
  private readonly showing = new Mutex();

  constructor(
    private readonly store: Store,
    private readonly services: Services,
  ) {
    const { processes, browser } = services;
    processes.changed.on((info) => this.follow(info));
    browser.events.on(({ type, tabId }) => {
      const [record] = type === 'closed' ? store.where((each) => each.tabId === tabId) : [];
      if (record) browser.inBackground(store.save(record, { tabId: null }));
    });
  }

  /** The worktree takes the project's saved run configurations, but keeps its own port. */
  async configure({ projectId, worktreeProjectId }: AttemptRecord): Promise<void> {
    const { configurations } = this.services.run;
    const { configurations: all, serverName } = await configurations.inspect(projectId);
    for (const { name, command, folder, env, source } of all) {
      if (source !== 'saved') continue;
      const { PORT: _port, ...rest } = env;
      await configurations.save(worktreeProjectId, {
        name,
        command,
        folder,
        env: rest,
        isDefault: name === serverName,
      });
    }
  }

  /** Starts the dev server, or starts it again. A project without one is left so. */
  async start(record: AttemptRecord, install: boolean): Promise<void> {
    const { run, git, processes } = this.services;
    const projectId = record.worktreeProjectId;
    const { serverName: name } = await run.configurations.inspect(projectId);
    if (name === null || name === 'test') return;
    await this.stopServer(record);
    // Nothing holds its port while the server is down, as during the tests.
    const port = (await git.worktrees.freePort(projectId)) ?? record.port;
    const { processId } = await run.start({ projectId, name, install, restart: true }, await this.callerOf(record));
    await this.store.save(record, { processId, port });
    // A quick server has its address before the record names it.
    this.follow(processes.get(processId));
  }

  /** The dev server is stopped first, since the tests may start one on the same port. */
  async test(record: AttemptRecord, signal: AbortSignal): Promise<TestResult> {
    const { run, processes, projects } = this.services;
    const projectId = record.worktreeProjectId;
    const { configurations, problems } = await run.configurations.inspect(projectId);
    const found = configurations.find(({ name, script }) => name === 'test' && !NO_TESTS.test(script ?? ''));
    if (!found) return { status: problems[0] ? 'failed' : 'none', command: '', output: problems[0]?.message ?? '' };
    const command = found.install && !found.folder ? `${found.install} && ${found.command}` : found.command;
    const request = {
      ...{ projectId, name: 'Tests', command, caller: await this.callerOf(record) },
      cwd: (await projects.resolveFolder(projectId, found.folder)).absolute,
      env: { CI: '1', ...(await processes.environmentOf(projectId)), ...found.env },
    };
    // It waits here, not in the lock's queue, so that a stop ends the wait.
    const isFree = (): true | undefined => !this.testing.isLocked() || undefined;
    while (!isFree()) await waitFor(isFree, [this.store.changed], 1, signal);
    return this.testing.runExclusive(async () => {
      await this.stopServer(record);
      const { processId } = processes.start({ ...request, kind: 'command' });
      const log = await processes.logOf(processId);
      const ending = (): number | undefined => {
        const { exitCode, status } = processes.get(processId);
        return exitCode ?? (status === 'stopped' ? -1 : undefined);
      };
      const exitCode = await waitFor(ending, [processes.changed], TEST_SECONDS, signal).finally(() =>
        processes.stop(processId),
      );
      const lines = [...log.tail(TEST_LINES), ...(exitCode === undefined ? [`Stopped after ${TEST_SECONDS} s.`] : [])];
      return {
        status: exitCode === 0 ? 'passed' : 'failed',
        command,
        output: lines.join('\n').slice(-MAX_TEST_CHARACTERS),
      };
    });
  }

  private async stopServer({ processId }: AttemptRecord): Promise<void> {
    const { processes } = this.services;
    if (processId && processes.all.get(processId)) await processes.stop(processId);
  }

  /** A server that is stopping still has its address, but would only give its tab an error page. */
  private follow({ processId, status, url }: ProcessInfo): void {
    const [record] = this.store.where((each) => each.processId === processId);
    if (!record || !url || status !== 'running') return;
    this.services.browser.inBackground(this.showing.runExclusive(() => this.show(record, url)));
  }

  /** What runs here is the agent's code, so it gets the agent's environment, without the user's keys. */
  private async callerOf({ agentId }: AttemptRecord): Promise<Caller> {
    const { conversations } = this.services.agents;
    return conversations.callerOf(await conversations.get(agentId));
  }

  private async show(record: AttemptRecord, url: string): Promise<void> {
    const { browser } = this.services;
    const { tabId, worktreeProjectId: projectId } = record;
    if (tabId && browser.tab(tabId).isAwake) return void (await browser.navigate(await browser.page(tabId), url));
    if (tabId && browser.tab(tabId).url.startsWith(new URL(url).origin)) return;
    if (tabId) await browser.close(tabId);
    const openedBy = { kind: 'ui', id: 'attempt', name: 'Attempts' } as const;
    await this.store.save(record, { tabId: (await browser.open({ projectId, url, openedBy, show: false })).tabId });
  }
}
