import type { Core } from '../../core/index.ts';

export async function createWatcher(_core: Core, _services: object) {
  return { service: {}, tools: {}, topics: {} };
}
