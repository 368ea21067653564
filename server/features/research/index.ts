import type { Core } from '../../core/index.ts';
import type { Models } from '../model/index.ts';
import { Reader, type ReaderServices } from './reader.ts';
import { Search } from './search.ts';
import { researchTools } from './tools.ts';

export { request } from './request.ts';
export { withThrowawayTab } from './throwaway.ts';

export function createResearch(_core: Core, services: ReaderServices & { models: Models }) {
  return { service: {}, tools: researchTools(new Reader(services), new Search(services.models.keys)), topics: {} };
}
