import type { Core } from '../../core/index.ts';

export async function createKnowledge(_core: Core, _services: object) {
  return { tools: {}, topics: {} };
}
