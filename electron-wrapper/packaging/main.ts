// `run [path]` starts the app from this checkout, and `package [flags]` makes installers. The other jobs are its steps.
import { join } from 'node:path';
import { execa } from 'execa';
import { messageOf } from '../../server/protocol/result.ts';
import { buildApp, stageResources } from './stage.ts';
import { verify } from './verify.ts';

const OUT = 'out/desktop';
const BUILDER = 'electron-builder@26.18.1';
const CONFIG = 'electron-wrapper/packaging/electron-builder.json';

async function stage(folder: string = OUT): Promise<void> {
  await buildApp(join(folder, 'app'));
  stageResources(join(folder, 'resources'));
  verify(join(folder, 'resources'));
}

async function run(words: string[]): Promise<void> {
  const app = join(OUT, 'app');
  await buildApp(app);
  const env = { BERTH_NODE: process.execPath };
  await execa('electron', [app, ...words], { preferLocal: true, stdio: 'inherit', env });
}

const [job, ...rest] = process.argv.slice(2);
try {
  if (job === 'run') await run(rest);
  else if (job === 'build') await buildApp(join(OUT, 'app'));
  else if (job === 'stage') await stage(rest[0]);
  else if (job === 'verify') verify(rest[0] ?? join(OUT, 'resources'));
  else if (job === 'package') {
    await stage();
    await execa('npx', ['--yes', BUILDER, '--config', CONFIG, '--publish', 'never', ...rest], { stdio: 'inherit' });
  } else throw new Error('Say what to do: run, build, stage, verify or package.');
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
