import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { scratchFolder, startBerth } from '../../testing/index.ts';

test.each(['vite-react', 'next'] as const)(
  'a prewarmed %s project needs no install, and serves on the PORT that it is given',
  async (template) => {
    const registry = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
    const berth = await startBerth({ env: { npm_config_registry: registry, NEXT_TELEMETRY_DISABLED: '1' } });
    await berth.call('settings_set', { key: 'run.openPage', value: 'never' });
    await berth.call('template_prewarm', { template });
    const { projectId, path } = await berth.call('project_create', { path: scratchFolder(), template });
    expect(existsSync(join(path, 'node_modules', 'react'))).toBe(true);

    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address() as AddressInfo;
    await once(probe.close(), 'close');
    await berth.call('configuration_save', {
      projectId,
      name: 'dev',
      command: 'npm run dev',
      env: { PORT: String(port) },
    });
    const { processId, hint } = await berth.call('project_run', { projectId });
    expect(hint).toBeUndefined();
    const { process } = await berth.call('process_wait', { processId, port });
    expect(await (await fetch(process.url!)).text()).toContain('<title>My app</title>');
  },
  220_000,
);
