import { spawn } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../../protocol/result.ts';
import { ChromiumHost, type Launcher } from './chromium-host.ts';
import { Engine } from './engine.ts';

const ON_ITS_OWN: Launcher = { spawn, end: async (pid) => void process.kill(pid, 'SIGKILL') };

/** Starts the browser on an empty profile and stops it, to learn its version or why it will not start. */
export async function tryChromium(launcher = ON_ITS_OWN): Promise<{ version: string } | { problem: string }> {
  const folder = await mkdtemp(join(tmpdir(), 'berth-chromium-'));
  try {
    const engine = await Engine.start(await new ChromiumHost(launcher, () => folder).connect(''));
    await engine.close();
    return { version: engine.version.product };
  } catch (error) {
    return { problem: messageOf(error) };
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
