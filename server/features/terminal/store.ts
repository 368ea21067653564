import type { Database } from '../../core/index.ts';
import type { Delegate } from '../../protocol/caller.ts';

export interface TerminalRecord {
  terminalId: string;
  projectId: string | null;
  name: string | null;
  folder: string;
  delegate: Delegate | undefined;
}

export interface SavedScreen {
  columns: number;
  rows: number;
  screen: string;
}

/** So many closed terminals can be reopened with their scrollback. */
const MAX_CLOSED = 10;
const MAX_SAVED_CHARACTERS = 2_000_000;
const RECORD = { terminalId: true, projectId: true, name: true, folder: true, delegate: true } as const;

/** Terminals as they are kept across restarts. */
export class TerminalStore {
  constructor(private readonly db: Database) {}

  async find(where: { closedAt: null } | { terminalId: string }): Promise<TerminalRecord[]> {
    const rows = await this.db.terminal.findMany({ where, select: RECORD });
    return rows.map((row) => ({ ...row, delegate: row.delegate ? JSON.parse(row.delegate) : undefined }));
  }

  screenOf(terminalId: string): Promise<SavedScreen> {
    return this.db.terminal.findUniqueOrThrow({
      where: { terminalId },
      select: { columns: true, rows: true, screen: true },
    });
  }

  async add(record: TerminalRecord, size: Omit<SavedScreen, 'screen'>): Promise<void> {
    const delegate = record.delegate ? JSON.stringify(record.delegate) : null;
    await this.db.terminal.create({ data: { ...record, ...size, delegate, screen: '' } });
  }

  async save({ terminalId, name, folder }: TerminalRecord, saved?: SavedScreen): Promise<void> {
    const excess = (saved?.screen.length ?? 0) - MAX_SAVED_CHARACTERS;
    const screen = excess > 0 ? saved?.screen.slice(saved.screen.indexOf('\r\n', excess)) : saved?.screen;
    await this.db.terminal.updateMany({ where: { terminalId }, data: { name, folder, ...saved, screen } });
  }

  async setClosed(terminalId: string, isClosed: boolean): Promise<void> {
    await this.db.terminal.updateMany({ where: { terminalId }, data: { closedAt: isClosed ? new Date() : null } });
    const old = await this.db.terminal.findMany({
      where: { closedAt: { not: null } },
      orderBy: { closedAt: 'desc' },
      select: { terminalId: true },
      skip: MAX_CLOSED,
    });
    await this.db.terminal.deleteMany({ where: { terminalId: { in: old.map((row) => row.terminalId) } } });
  }
}
