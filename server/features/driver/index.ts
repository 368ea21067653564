import type { Core } from '../../core/index.ts';

export async function createDriver(_core: Core, _services: object) {
  return { service: {}, tools: {}, topics: {} };
}
