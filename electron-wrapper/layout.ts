import { join } from 'node:path';

/** Where the packaged app keeps what it bundles, under its resources folder. */
export function bundled(resources: string): Record<'berth' | 'cli' | 'runtime' | 'node' | 'npm' | 'launcher', string> {
  const isWindows = process.platform === 'win32';
  const [berth, runtime] = [join(resources, 'berth'), join(resources, 'node')];
  return {
    berth,
    runtime,
    cli: join(berth, 'dist', 'berth.cjs'),
    node: join(runtime, isWindows ? 'node.exe' : 'bin/node'),
    npm: join(runtime, isWindows ? '' : 'lib', 'node_modules', 'npm'),
    launcher: join(resources, 'bin', isWindows ? 'berth.cmd' : 'berth'),
  };
}
