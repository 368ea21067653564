import { execa } from 'execa';
import { filesUnder, type Step } from './step.ts';

export const prisma: Step = {
  name: 'prisma',
  doing: 'Generating the database client',
  inputs: () => filesUnder('prisma/schema'),
  output: 'server/core/storage/generated/client.ts',
  async run() {
    // Generating does not use the schema engine. Naming any executable keeps Prisma from downloading it.
    const env = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' };
    await execa({ preferLocal: true, env })`prisma generate --schema prisma/schema --no-hints`;
  },
};
