import type { Core } from '../../core/index.ts';

export async function createBrowser(_core: Core, _services: object) {
  return { service: {}, tools: {}, topics: {} };
}
