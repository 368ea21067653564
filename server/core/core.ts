import * as z from 'zod';
import { Endpoints } from './access/endpoints.ts';
import { Tokens } from './access/tokens.ts';
import { Audit } from './audit.ts';
import { Children } from './children/children.ts';
import { createLogger, type Logger } from './log.ts';
import type { Paths } from './paths.ts';
import { Grants } from './permissions/grants.ts';
import { Permissions } from './permissions/permissions.ts';
import { Settings } from './settings.ts';
import { Emitter } from './state/emitter.ts';
import type { Database } from './storage/database.ts';
import { Storage } from './storage/storage.ts';
import { ToolRegistry } from './tools/registry.ts';

/** What every feature and transport is built on. */
export interface Core {
  paths: Paths;
  log: Logger;
  storage: Storage;
  db: Database;
  settings: Settings;
  tokens: Tokens;
  endpoints: Endpoints;
  permissions: Permissions;
  audit: Audit;
  registry: ToolRegistry;
  children: Children;
  /** Fires once, when the tools are registered and the server listens. */
  ready: Emitter<void>;
  /** Steps run at shutdown, the last added first, while the database is still open. */
  onShutdown(step: () => unknown): void;
  shutDown(): Promise<void>;
}

export async function createCore(paths: Paths): Promise<Core> {
  const log = createLogger(paths.logFile);
  const storage = new Storage(paths, log);
  const db = await storage.open();
  const settings = new Settings(db);
  const tokens = new Tokens(db);
  const grants = new Grants(db);
  await Promise.all([settings.load(), tokens.load(), grants.load()]);

  const endpoints = new Endpoints();
  const patience = settings.define('permissions.waitSeconds', {
    title: 'Time to answer',
    description: 'Seconds that an agent waits for your answer before its request is denied.',
    schema: z.int().min(1).max(86_400),
    default: 300,
  });
  const permissions = new Permissions(
    grants,
    () => patience.get() * 1000,
    () => endpoints.url,
  );
  const audit = new Audit(db, log);
  const registry = new ToolRegistry(permissions, audit, log);
  const children = new Children(paths, tokens);

  const steps: (() => unknown)[] = [
    () => db.$disconnect(),
    () => storage.close(),
    () => audit.flush(),
    () => children.endAll(),
  ];
  const shutDown = async (): Promise<void> => {
    await registry.close();
    for (const step of steps.reverse()) {
      try {
        await step();
      } catch (error) {
        log.error({ err: error }, 'a shutdown step failed');
      }
    }
  };
  const onShutdown = (step: () => unknown): void => void steps.push(step);
  return {
    paths,
    log,
    storage,
    db,
    settings,
    tokens,
    endpoints,
    permissions,
    audit,
    registry,
    children,
    ready: new Emitter(),
    onShutdown,
    shutDown,
  };
}
