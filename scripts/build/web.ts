import { renameSync, rmSync } from 'node:fs';
import { execa } from 'execa';
import { compress } from './compress.ts';
import { filesUnder, type Step } from './step.ts';

export const web: Step = {
  name: 'web',
  doing: 'Building the workbench',
  inputs: () => filesUnder('app', 'server/protocol', 'next.config.ts', 'postcss.config.json'),
  output: 'dist/web/index.html',
  async run() {
    await execa({ preferLocal: true, env: { NEXT_TELEMETRY_DISABLED: '1', NODE_ENV: 'production' } })`next build`;
    await compress('out');
    rmSync('dist/web', { recursive: true, force: true });
    renameSync('out', 'dist/web');
  },
};
