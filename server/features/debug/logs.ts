import { readFile } from 'node:fs/promises';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;

export type LogLevel = (typeof LOG_LEVELS)[number];

export interface LogRecord {
  at: number;
  level: LogLevel;
  message: string;
  fields: Record<string, unknown>;
}

export interface LogFilter {
  level: LogLevel;
  query?: string | undefined;
  limit: number;
}

/** pino numbers its levels by tens: debug is 20 and error 50. */
const levelOf = (number: number): LogLevel => LOG_LEVELS[Math.min(3, Math.max(0, number / 10 - 2))] ?? 'info';

function parse(line: string): LogRecord | undefined {
  try {
    const { time, level, msg = '', ...fields } = JSON.parse(line);
    return { at: time, level: levelOf(level), message: String(msg), fields };
  } catch {
    // A line that a crash or a full disk cut short.
    return undefined;
  }
}

/** The matching records of the log and the one before it, newest first. */
export async function readLogs(file: string, { level, query = '', limit }: LogFilter): Promise<LogRecord[]> {
  const records: LogRecord[] = [];
  const words = query.toLowerCase();
  for (const path of [file, `${file}.1`]) {
    const text = await readFile(path, 'utf8').catch(() => '');
    for (const line of text.split('\n').reverse()) {
      const record = line !== '' && line.toLowerCase().includes(words) ? parse(line) : undefined;
      if (record && LOG_LEVELS.indexOf(record.level) >= LOG_LEVELS.indexOf(level)) records.push(record);
      if (records.length === limit) return records;
    }
  }
  return records;
}
