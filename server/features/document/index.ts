import type { Core } from '../../core/index.ts';

export async function createDocument(_core: Core, _services: object) {
  return { tools: {}, topics: {} };
}
