import type { Database } from '../../../core/index.ts';
import type { Launch } from './catalogue.ts';

export function commandLineOf({ file, args }: Launch): string {
  return [file, ...args].join(' ');
}

/** Which servers the user has allowed to run which projects' code. */
export class Approvals {
  constructor(private readonly db: Database) {}

  async allows(projectId: string, serverId: string, launch: Launch): Promise<boolean> {
    if (!launch.needsApproval) return true;
    return (
      (await this.db.languageApproval.count({ where: { projectId, serverId, command: commandLineOf(launch) } })) > 0
    );
  }

  async grant(projectId: string, serverId: string, launch: Launch): Promise<void> {
    const command = commandLineOf(launch);
    await this.db.languageApproval.upsert({
      where: { projectId_serverId: { projectId, serverId } },
      create: { projectId, serverId, command },
      update: { command },
    });
  }

  async revoke(projectId: string, serverId: string): Promise<void> {
    await this.db.languageApproval.deleteMany({ where: { projectId, serverId } });
  }
}
