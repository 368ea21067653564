import type { Core } from '../../core/index.ts';
import { Apps } from './apps.ts';
import { Attempts } from './attempts.ts';
import { meterAttempts } from './metering.ts';
import { overviewTools } from './overview-tools.ts';
import { Progress } from './progress.ts';
import type { Services } from './services.ts';
import { type AttemptRecord, Store } from './store.ts';
import { attemptTools } from './tools.ts';

export async function createAttempt(core: Core, services: Services) {
  const { models, projects, agents, spaces } = services;
  const store = new Store(core, services);
  await store.load();
  const apps = new Apps(store, services);
  const progress = new Progress(core, store, apps, services);
  const attempts = new Attempts(store, progress, services);
  const report = (err: unknown): void => core.log.error({ err }, 'an attempt could not be kept up');
  const drop = async (record: AttemptRecord): Promise<void> => {
    await store.delete(record);
    await progress.endWork(record.agentId);
    const isLast = store.where(({ groupId }) => groupId === record.groupId).length === 0;
    if (isLast) await spaces.closePanes('attempts', record.groupId);
  };

  models.use(meterAttempts(store));
  projects.beforeForgetting(async (projectId) => {
    for (const record of store.where((each) => [each.projectId, each.worktreeProjectId].includes(projectId))) {
      await drop(record);
      if (record.worktreeProjectId === projectId) await agents.delete(record.agentId);
    }
  });
  // Without its conversation, an attempt is an ordinary worktree.
  agents.deleted.on(({ agentId }) => {
    const record = store.records.get(agentId);
    if (record) drop(record).catch(report);
  });
  core.ready.on(() => {
    for (const record of store.records.values()) progress.resume(record).catch(report);
  });
  const closing = new AbortController();
  void store.followPrices(closing.signal);
  core.onShutdown(() => {
    closing.abort();
    return progress.close();
  });
  return {
    tools: { ...attemptTools({ store, attempts, progress, apps }, services), ...overviewTools(services) },
    topics: { attempts: store.all },
  };
}
