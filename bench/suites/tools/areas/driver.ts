import type { Cases, Stage } from '../stage.ts';
import { startSite } from './site.ts';

export async function driver(stage: Stage): Promise<Cases> {
  const { call, mine, repeat, afterwards, paths, berth, code } = stage;
  const { projectId } = berth;
  const url = await startSite(stage);
  await call('site_mark_own', { origin: url });
  await call('research_provider_set', { kind: 'searxng', baseUrl: url });
  await repeat(5, (index) => call('site_set_rule', { origin: `https://site${index}.example`, rule: 'none' }));
  const open = async (): Promise<{ tabId: string }> => ({
    tabId: (await mine('browser_open', { url, projectId })).tabId,
  });
  const closeOthers = async (): Promise<void> => {
    for (const { tabId } of (await call('tab_list', {})).tabs)
      if (!kept.some((tab) => tab.tabId === tabId)) await call('tab_close', { tabId });
  };
  // The owner and the MCP client each work in a tab of their own.
  const kept: { tabId: string; observation: string }[] = [];
  for (const isDelegate of [false, true]) {
    stage.isDelegate = isDelegate;
    kept.push(await mine('browser_open', { url, projectId }));
  }
  const tab = (): { tabId: string } => ({ tabId: kept[Number(stage.isDelegate)]?.tabId ?? '' });
  const ref = (name: string): string =>
    new RegExp(`"${name}" \\[(\\w+)`).exec(kept[Number(stage.isDelegate)]?.observation ?? '')?.[1] ?? name;
  const on = (name: string): { tabId: string; ref: string } => ({ ...tab(), ref: ref(name) });
  let toggles = 0;
  const flip = (): boolean => Math.floor(toggles++ / 4) % 2 === 0;
  return {
    browser_tabs: {},
    browser_observe: tab,
    browser_wait: () => ({ ...tab(), text: 'Order 99' }),
    browser_screenshot: tab,
    browser_console: tab,
    browser_network: tab,
    browser_evaluate: () => ({ ...tab(), expression: 'document.body.innerText' }),
    browser_cdp: () => ({ ...tab(), method: 'Page.getLayoutMetrics' }),
    browser_click: () => on('Count'),
    browser_type: (turn) => ({ ...on('Name'), text: `${turn}${' word'.repeat(stage.size(4))}` }),
    browser_fill: (turn) => ({ ...tab(), fields: { [ref('Name')]: `Name ${turn}`, [ref('City')]: `City ${turn}` } }),
    browser_select: async () => {
      await mine('browser_select', { ...on('Size'), option: 'Small' });
      return { ...on('Size'), option: 'Large' };
    },
    browser_check: async () => {
      await mine('browser_check', { ...on('Gift'), checked: false });
      return on('Gift');
    },
    browser_press: () => ({ ...on('Count'), keys: 'Enter' }),
    browser_hover: () => on('Card'),
    browser_drag: () => ({ ...on('Card'), to: ref('Column') }),
    browser_batch: () => ({ ...tab(), steps: Array(3).fill({ do: 'click', ref: ref('Count') }) }),
    browser_upload: () => ({ ...on('Receipt'), projectId, paths: paths.slice(0, 1) }),
    browser_dialog: async () => {
      await mine('browser_click', on('Ask'));
      return { ...tab(), accept: true };
    },
    browser_scroll: () => ({ ...tab(), direction: flip() ? 'down' : 'up' }),
    browser_use_end: () => mine('browser_use_start', tab()).then(tab),
    browser_use_start: tab,
    browser_navigate: (turn) => ({ ...tab(), url: `${url}/?${turn}` }),
    browser_open: () => {
      afterwards.push(closeOthers);
      return { url, projectId };
    },
    browser_close: open,
    site_list: {},
    site_set_rule: (turn) => ({ origin: 'https://site0.example', rule: turn % 2 ? 'ask' : 'none' }),
    site_mark_own: (turn) => ({ origin: `https://own${turn}.example` }),
    research_read: { url, projectId },
    research_search: { query: 'orders', limit: 20 },
    research_provider_get: {},
    research_provider_set: { kind: 'searxng', baseUrl: url },
    research_provider_remove: () => call('research_provider_set', { kind: 'searxng', baseUrl: url }),
    knowledge_save_tab: () => ({ ...tab(), projectId }),
    document_export: (turn) => ({ path: `report${turn}.pdf`, markdown: code(100).replaceAll('\n', '\n\n') }),
    app_screenshot: {},
  };
}
