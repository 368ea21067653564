import { availableParallelism, release, totalmem } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import packageJson from '../../../package.json' with { type: 'json' };
import { type Core, redactText } from '../../core/index.ts';
import type { SettingEntry } from '../../protocol/settings.ts';
import { type LogRecord, readLogs } from './logs.ts';
import { measureStorage } from './storage.ts';

const RECORDS = 300;

/** Free text can hold an address or a key, so only switches, numbers and fixed choices are shown. */
function shownValue({ value, schema }: SettingEntry): unknown {
  return typeof value === 'boolean' || typeof value === 'number' || schema.enum ? value : '[changed]';
}

/** An error's message can quote a file or a prompt, so only its type and its frames in Berth's own code are kept. */
function shownRecord({ at, level, message, fields }: LogRecord, install: string): object {
  const { type, stack = '' } = (fields.err ?? {}) as { type?: string; stack?: string };
  const frames = stack
    .split('\n')
    .filter((line) => /^ {4}at /.test(line) && line.includes(install))
    .map((line) => line.trim().replaceAll(install, ''));
  return {
    at: new Date(at).toISOString(),
    level,
    message: redactText(message),
    ...(type && { error: { type, frames } }),
  };
}

/** Built from a list of what may be shown, never by removing what may not. */
export async function makeBugReport(
  core: Core,
  counts: Record<string, number>,
  signal: AbortSignal,
): Promise<Record<string, unknown>> {
  await core.audit.flush();
  const { parts, tables } = await measureStorage(core, signal);
  const logs = await readLogs(core.paths.logFile, { level: 'info', limit: RECORDS });
  const calls = await core.db.auditRecord.findMany({
    select: { at: true, toolName: true, callerKind: true, outcome: true, durationMs: true },
    // The name of an unknown tool is the caller's own text.
    where: { outcome: { not: 'UNKNOWN_TOOL' } },
    orderBy: { id: 'desc' },
    take: RECORDS,
  });
  const changed = core.settings.entries.values().filter((entry) => !isDeepStrictEqual(entry.value, entry.defaultValue));
  return {
    version: packageJson.version,
    createdAt: new Date().toISOString(),
    system: {
      node: process.version,
      platform: `${process.platform} ${release()} ${process.arch}`,
      cores: availableParallelism(),
      memoryBytes: totalmem(),
    },
    server: { uptimeSeconds: Math.round(process.uptime()), residentBytes: process.memoryUsage.rss() },
    settings: Object.fromEntries(changed.map((entry) => [entry.key, shownValue(entry)])),
    counts,
    storage: Object.fromEntries([...parts, ...tables].map(({ name, bytes }) => [name, bytes])),
    calls: calls.map((call) => ({ ...call, at: call.at.toISOString() })),
    logs: logs.map((record) => shownRecord(record, core.paths.install)),
  };
}
