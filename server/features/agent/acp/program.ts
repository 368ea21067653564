import { once } from 'node:events';
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Core } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { AcpLaunch } from '../store/record.ts';
import { PRESETS, type Preset, type PresetId } from './presets.ts';

/** An agent's process, ready to start. */
export interface Program {
  executable: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
  meta: Record<string, unknown> | undefined;
  preset: Preset | undefined;
}

interface Preparation {
  core: Core;
  launch: AcpLaunch;
  env: NodeJS.ProcessEnv;
  projectPath: string;
  signal: AbortSignal;
  report(activity: string): void;
}

const IS_WINDOWS = process.platform === 'win32';

async function run(
  { core, signal }: Preparation,
  command: string,
  args: string[],
  options: { env: NodeJS.ProcessEnv; cwd: string },
): Promise<{ ok: boolean; output: string }> {
  const child = core.children.spawn(command, args, {
    ...options,
    signal,
    shell: IS_WINDOWS,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [[code], ...outputs] = await Promise.all([
    once(child, 'close').catch(() => [1]),
    ...[child.stdout, child.stderr].map((stream) => (stream ? text(stream) : '')),
  ]);
  signal.throwIfAborted();
  return { ok: code === 0, output: outputs.join('').trim() };
}

async function checkNode(preparation: Preparation, { name, minNode }: Preset): Promise<void> {
  const { ok, output } = await run(preparation, 'node', ['--version'], {
    env: preparation.env,
    cwd: preparation.projectPath,
  });
  if (ok && Number.parseInt(output.slice(1), 10) >= minNode) return;
  const found = ok ? `the node on its PATH is ${output}` : 'there is no node on its PATH';
  throw new ToolError(
    'TOOL_FAILED',
    `${name} needs Node ${minNode} or newer, and ${found}. Install one, as with \`nvm install ${minNode}\`, and start Berth from there.`,
  );
}

/** Installs into the data folder, where a project's own packages and .npmrc have no say. */
async function install(preparation: Preparation, preset: Preset): Promise<string> {
  const { core } = preparation;
  const folder = join(core.paths.folder('acp'), `${preset.bin}-${preset.version}`);
  const bin = join(folder, 'node_modules', '.bin', preset.bin + (IS_WINDOWS ? '.cmd' : ''));
  if (existsSync(bin)) return bin;
  preparation.report(`Installing ${preset.name} ${preset.version}`);
  const cwd = mkdtempSync(`${folder}-`);
  try {
    const manifest = { dependencies: { [preset.package]: preset.version }, allowScripts: { [preset.package]: true } };
    writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest));
    const { ok, output } = await run(preparation, 'npm', ['install', '--no-audit', '--no-fund'], {
      env: core.children.environment(),
      cwd,
    });
    if (!ok)
      throw new ToolError(
        'TOOL_FAILED',
        `npm could not install ${preset.name}. Check the network, then retry.\n${output.slice(-2000)}`,
      );
    if (!existsSync(bin)) renameSync(cwd, folder);
    return bin;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

export async function prepare(preparation: Preparation): Promise<Program> {
  const { core, launch, env, projectPath } = preparation;
  const preset: Preset | undefined = PRESETS[launch.preset as PresetId];
  if (!preset)
    return { executable: launch.command ?? '', args: launch.args, env, cwd: projectPath, meta: undefined, preset };
  if (preset.minNode > 0) await checkNode(preparation, preset);
  const restraint = preset.restrain(env, (name, content) => {
    const file = join(core.paths.folder('acp', 'rules'), name);
    writeFileSync(file, content, { mode: 0o600 });
    return file;
  });
  const keys = Object.fromEntries(preset.keyVariables.map((name) => [name, process.env[name]]));
  const wouldRunCode = preset.runsCodeFrom.some((path) => existsSync(join(projectPath, path)));
  return {
    executable: launch.command ?? (await install(preparation, preset)),
    args: [...(launch.args.length > 0 ? launch.args : preset.args), ...(restraint.args ?? [])],
    env: { ...keys, ...env, ...restraint.env },
    cwd: wouldRunCode ? core.paths.folder('acp', 'empty') : projectPath,
    meta: restraint.meta,
    preset,
  };
}
