import type { Core } from '../../core/index.ts';
import type { Agents } from '../agent/index.ts';
import type { Models } from '../model/index.ts';
import { GivenUrls } from './given-urls.ts';
import { Reader, type ReaderServices } from './reader.ts';
import { Search } from './search.ts';
import { researchTools } from './tools.ts';

export { request } from './request.ts';
export { withThrowawayTab } from './throwaway.ts';

export function createResearch(_core: Core, services: ReaderServices & { models: Models; agents: Agents }) {
  const given = new GivenUrls(services.agents);
  const tools = researchTools(new Reader(services, given), new Search(services.models.keys), given);
  return { service: {}, tools, topics: {} };
}
