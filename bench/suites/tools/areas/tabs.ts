import type { Tab } from '../../../../server/protocol/browser/browser.ts';
import { store } from '../../../lib/index.ts';
import { type Cases, type Stage, until } from '../stage.ts';
import { startSite } from './site.ts';

/** Usually 10 tabs, 2 profiles and 1,000 pages in the history. */
export async function tabs(stage: Stage): Promise<Cases> {
  const { call, many, repeat, afterwards, berth, size } = stage;
  const { spaceId, projectId, home } = berth;
  const url = await startSite(stage);
  const visit = (profileId: string): Promise<void> =>
    store(home, (db) =>
      db.browserVisit.createMany({
        data: many(1000, (page) => ({
          ...{ profileId, url: `${url}/docs/${page}`, title: `Guide ${page}`, searchTitle: `guide ${page}` },
          ...{ visits: 1 + (page % 7), visitedAt: Date.now() - page * 60_000 },
        })),
      }),
    );
  await visit('default');
  const [{ profileId } = { profileId: '' }] = await repeat(2, (index) => call('profile_create', { name: `P${index}` }));
  await repeat(10, (index) => call('tab_open', { url: `${url}/?${index}`, spaceId }));
  const open = async (): Promise<{ tabId: string }> => ({
    tabId: (await call('browser_open', { url, projectId })).tabId,
  });
  const tab = await open();
  const when = <Value>(check: (state: Tab) => Value): Promise<NonNullable<Value>> =>
    until(async () => (await stage.pushed('tabs')).filter(({ tabId }) => tabId === tab.tabId).map(check)[0]);
  const cdp = (method: string, params: Record<string, unknown>): Promise<unknown> =>
    call('browser_cdp', { ...tab, method, params });
  const run = (expression: string): Promise<unknown> => cdp('Runtime.evaluate', { expression, userGesture: true });
  const load = (): Promise<typeof tab> => call('browser_navigate', { ...tab, url }).then(() => tab);
  const download = async (turn: number): Promise<{ downloadId: string }> => {
    await run(`location = '/file.bin?${turn}'`);
    const isIt = (each: { url: string; state: string }): boolean =>
      each.url.endsWith(`?${turn}`) && each.state === 'done';
    return { downloadId: (await until(async () => (await call('download_list', {})).downloads.find(isIt))).downloadId };
  };
  const click = async (): Promise<void> => {
    for (const type of ['mouseMoved', 'mousePressed', 'mouseReleased'])
      await cdp('Input.dispatchMouseEvent', { type, x: 20, y: 30, button: 'left', clickCount: 1 });
  };
  return {
    tab_list: {},
    tab_show: tab,
    tab_pin: (turn) => ({ ...tab, pinned: turn % 2 === 0 }),
    tab_attach: tab,
    tab_get_site: tab,
    tab_set_site: (turn) => ({ ...tab, allowed: turn % 2 ? ['geolocation'] : [] }),
    tab_clear_site: tab,
    tab_emulate: (turn) => ({ ...tab, colorScheme: turn % 2 ? 'dark' : 'light' }),
    tab_dismiss_popup: tab,
    tab_read_request: async () => ({
      ...tab,
      id: Number(/\d+/.exec((await call('browser_network', { ...tab, find: '/data' })).text)?.[0]),
    }),
    tab_find_source: { ...tab, url: `${url}/app.js`, line: 2 },
    tab_run_in_console: { ...tab, expression: '[...document.links].map((link) => link.href)' },
    tab_clear_log: () =>
      run(`for (let n = 0; n < ${size(20)}; n++) console.log(n)`).then(() => ({ ...tab, log: 'console' })),
    tab_pick_element: () => {
      let isPicked = false;
      const clicking = until(() => click().then(() => isPicked));
      afterwards.push(() => {
        isPicked = true;
        return clicking;
      });
      return tab;
    },
    tab_start_recording: tab,
    tab_export_recording: async () => {
      await call('tab_start_recording', tab);
      await repeat(1, click);
      return tab;
    },
    tab_answer_dialog: async () => {
      await run(`setTimeout(() => confirm('Sure?'))`);
      await when(({ dialog }) => dialog);
      return { ...tab, accept: true };
    },
    tab_choose_files: async () => {
      await run(`document.querySelector('[type=file]').click()`);
      await when(({ fileChooser }) => fileChooser);
      return { ...tab, files: [{ name: 'receipt.bin', base64: Buffer.alloc(size(100_000)).toString('base64') }] };
    },
    download_save: async (turn) => ({ ...(await download(turn)), path: `saved${turn}.bin` }),
    download_share: download,
    download_list: {},
    download_remove: download,
    tab_sign_in: async (turn) => {
      await call('tab_navigate', { ...tab, url: `${url}/private${turn}` });
      afterwards.push(() => when(({ progress }) => progress === null));
      return { ...tab, origin: (await when(({ signIn }) => signIn)).origin };
    },
    tab_navigate: async (turn) => ({ ...(await load()), url: `${url}/?${turn}` }),
    tab_go: async () => ({ ...(await load()), action: 'reload' }),
    tab_attach_devtools: tab,
    tab_show_devtools: tab,
    tab_close: open,
    tab_open: { url, spaceId },
    browser_status: {},
    desktop_status: {},
    desktop_attach: {},
    visit_list: { query: 'guide 1', order: 'best' },
    visit_clear: () => visit(profileId).then(() => ({ profileId })),
    profile_list: {},
    profile_rename: (turn) => ({ profileId, name: `Name ${turn}` }),
    profile_use: { profileId, spaceId },
    profile_delete: (turn) => call('profile_create', { name: `Passing ${turn}` }),
    profile_create: (turn) => ({ name: `New ${turn}` }),
  };
}
