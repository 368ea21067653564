import type { Core } from '../../core/index.ts';

export async function createModel(_core: Core, _services: object) {
  return { service: {}, tools: {}, topics: {} };
}
