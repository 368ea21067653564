export const SEARCH_KINDS = ['searxng', 'brave', 'tavily'] as const;
export type SearchKind = (typeof SEARCH_KINDS)[number];

/** A provider without an address is one that the user hosts, and needs no key. */
export const SEARCH_PROVIDERS: Record<SearchKind, { label: string; address?: string }> = {
  searxng: { label: 'SearXNG' },
  brave: { label: 'Brave Search', address: 'https://api.search.brave.com' },
  tavily: { label: 'Tavily', address: 'https://api.tavily.com' },
};
