import type { Core } from '../../core/index.ts';

export async function createWorker(_core: Core, _services: object) {
  return { tools: {}, topics: {} };
}
