import type { Spaces } from '../spaces/index.ts';
import type { Terminals } from './terminals.ts';

const KIND = 'terminal';

/** Ties terminals to their tabs: closing either closes the other. */
export class TerminalPanes {
  constructor(
    private readonly spaces: Spaces,
    private readonly terminals: Terminals,
  ) {
    spaces.paneClosed.on(({ kind, key }) => kind === KIND && void terminals.close(key));
    terminals.loggedOut.on((terminalId) => void this.close(terminalId));
  }

  async show(terminalId: string): Promise<void> {
    const { projectId, title } = this.terminals.get(terminalId);
    await this.spaces.showPane({
      projectId: projectId ?? undefined,
      kind: KIND,
      key: terminalId,
      title,
      placement: 'bottom',
    });
  }

  async close(terminalId: string): Promise<void> {
    await Promise.all([this.spaces.closePanes(KIND, terminalId), this.terminals.close(terminalId)]);
  }
}
