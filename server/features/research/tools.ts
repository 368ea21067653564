import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { SEARCH_KINDS } from '../../protocol/agents/research.ts';
import { isDelegate } from '../../protocol/caller.ts';
import { Nothing, ProjectId } from '../../protocol/schemas.ts';
import { toUrl } from '../browser/index.ts';
import { untrusted } from '../driver/index.ts';
import type { GivenUrls } from './given-urls.ts';
import type { Reader } from './reader.ts';
import { Hit, type Search } from './search.ts';

const PASSAGE_CHARACTERS = 12_000;

export const researchTools = (reader: Reader, search: Search, given: GivenUrls) => ({
  research_read: defineTool({
    description:
      "Read a web page as Markdown, unseen and with none of the user's logins. Give an address exactly as you found it: any other may need the user's leave.",
    capabilities: ['network'],
    timeoutMs: 60_000,
    input: z.object({
      url: z.string().min(1).max(8000).describe('Address'),
      from: z.int().min(0).default(0).describe('The character to start at, to read on'),
      length: z.int().min(1).max(1_000_000).default(PASSAGE_CHARACTERS).describe('The most characters to return'),
      projectId: ProjectId.optional(),
    }),
    output: z.object({ url: z.string(), title: z.string(), markdown: z.string(), next: z.int().nullable() }),
    subject: ({ url }, caller) => reader.subjectOf(toUrl(url), caller),
    run: async ({ url, from, length, projectId }, context) => {
      const { markdown, ...article } = await reader.read(url, projectId, context);
      const end = from + length;
      return {
        ...article,
        markdown: markdown.slice(from, end),
        next: end < markdown.length ? end : null,
      };
    },
    render: ({ url, title, markdown, next }) =>
      untrusted(`${title}\n${url}\n\n${markdown}`) + (next === null ? '' : `\nThere is more (from: ${next}).`),
  }),
  research_search: defineTool({
    description: 'Search the web. Read a result with research_read.',
    capabilities: ['network'],
    input: z.object({
      query: z.string().trim().min(1).max(400).describe('What to search for'),
      limit: z.int().min(1).max(20).default(8).describe('The most results'),
    }),
    output: z.object({ hits: z.array(Hit) }),
    subject: async ({ query }, caller) => ({
      ...(await reader.subjectOf((await search.provider()).baseUrl, caller)),
      preview: () => ({ summary: 'Search the web for:', code: query }),
    }),
    run: async ({ query, limit }, { caller, signal }) => {
      const hits = await search.run(query, limit, signal);
      if (isDelegate(caller))
        given.add(
          caller,
          hits.map(({ url }) => url),
        );
      return { hits };
    },
    render: ({ hits }) =>
      hits.length === 0
        ? 'Nothing was found.'
        : untrusted(hits.map(({ title, url, snippet }) => `${title}\n${url}\n${snippet}`).join('\n\n')),
  }),
  research_provider_get: defineTool({
    description: 'Show the search provider.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({ provider: z.object({ kind: z.enum(SEARCH_KINDS), baseUrl: z.string() }).nullable() }),
    run: async () => {
      const provider = await search.find();
      return { provider: provider ? { kind: provider.kind, baseUrl: provider.baseUrl } : null };
    },
  }),
  research_provider_set: defineTool({
    description: 'Choose the provider that agents search the web with.',
    capabilities: ['owner'],
    input: z.object({
      kind: z.enum(SEARCH_KINDS).describe('Which provider'),
      baseUrl: z
        .url({ protocol: /^https?$/ })
        .max(2000)
        .refine((url) => !/\/\/[^/]*@/.test(url), 'An address cannot hold a name and password')
        .optional()
        .describe('Its address. SearXNG needs one'),
      apiKey: z
        .string()
        .trim()
        .regex(/^[!-~]{1,1000}$/, 'A key is one word of ASCII characters')
        .optional()
        .describe('Its API key'),
    }),
    unlogged: ['apiKey'],
    output: Nothing,
    run: ({ kind, baseUrl, apiKey }) => search.set(kind, baseUrl, apiKey).then(() => ({})),
  }),
  research_provider_remove: defineTool({
    description: 'Forget the search provider and its key.',
    capabilities: ['owner'],
    input: Nothing,
    output: Nothing,
    run: () => search.clear().then(() => ({})),
  }),
});
