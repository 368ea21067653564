import * as z from 'zod';
import { defineTool, type ToolContext } from '../../../core/index.ts';
import type { Tab } from '../../../protocol/browser/browser.ts';
import { isDelegate } from '../../../protocol/caller.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import { Nothing, ProjectId } from '../../../protocol/schemas.ts';
import { toUrl } from '../../browser/index.ts';
import type { Spaces } from '../../spaces/index.ts';
import { goTo, isMove, move } from '../actions/navigation.ts';
import { backgroundOf, type Driver } from '../driver.ts';
import { latest } from '../observation/logs.ts';
import { oneLine, untrusted } from '../observation/text.ts';
import { Access } from '../trust/access.ts';
import { Address, Observed, renderObserved, TabId } from './schemas.ts';

const TabSummary = z.object({ tabId: z.string(), url: z.string(), title: z.string(), holder: z.string().nullable() });
const ON_A_TAB = { capabilities: ['control-browser'], input: z.object({ tabId: TabId }), output: Nothing } as const;

/** Of a site that the caller may not read, only the origin is told, so that it can ask. */
function summarise(driver: Driver, tab: Tab, context: ToolContext): z.output<typeof TabSummary>[] {
  const access = new Access(driver.sites, tab, context);
  const { tabId, url, title } = tab;
  if (!driver.isOpenTo(tab, context.caller)) return [];
  if (access.delegate && (driver.sites.isOutOfBounds(url) || access.isBarred(url))) return [];
  const holder = driver.claims.all.get(tabId)?.holder.name ?? null;
  if (!access.mayRead(url)) return [{ tabId, url: new URL(url).origin, title: '', holder }];
  const scrub = access.protectsSecrets(url) ? driver.secretsOf(tabId).scrubData : String;
  return [{ tabId, url: scrub(url), title: scrub(title), holder }];
}

export const tabTools = (driver: Driver, spaces: Spaces) => ({
  browser_open: defineTool({
    description: 'Open a tab, claimed for you, and observe it.',
    capabilities: ['control-browser'],
    input: z.object({
      url: Address.describe('Address'),
      background: z.boolean().optional().describe("Unseen, with none of the user's logins"),
      projectId: ProjectId.optional(),
    }),
    output: Observed.extend({ tabId: z.string() }),
    subject: ({ url }, caller) => {
      const space = spaces.all.values().find(({ projectId }) => projectId === caller.projectId);
      return driver.destinationOf(url, caller, driver.browser.profiles.ofSpace(space?.spaceId ?? ''));
    },
    run: ({ url, background, projectId }, context) =>
      driver.open(url, context, {
        projectId,
        ...(background && { context: backgroundOf(context.caller.id), show: false }),
      }),
    render: ({ tabId, observation }) => `tab ${tabId}\n${untrusted(observation)}`,
  }),
  browser_navigate: defineTool({
    description: 'Go to an address, and observe it.',
    capabilities: ['control-browser'],
    input: z.object({ tabId: TabId, url: Address.describe('Address, or back, forward, reload') }),
    output: Observed,
    subject: ({ tabId, url }, caller) => {
      const tab = driver.tabFor(tabId, caller);
      driver.claims.checkHeld(tabId, caller);
      // A tab that was blocked on its way must be able to go back, and that page is checked when it is known.
      if (isMove(url)) return tab.failure ? {} : driver.subjectOf(tabId, caller);
      return driver.destinationOf(url, caller, tab.profileId);
    },
    run: async ({ tabId, url }, context) => ({
      observation: await (isMove(url)
        ? driver.act(tabId, context, (visit) => move(visit, url))
        : driver.act(tabId, context, (visit) => goTo(visit, toUrl(url)), { passesDialog: true, restore: false })),
    }),
    render: renderObserved,
  }),
  browser_tabs: defineTool({
    description: 'List the open tabs.',
    capabilities: ['read'],
    input: Nothing,
    output: z.object({ tabs: z.array(TabSummary) }),
    run: (_input, context) => ({
      tabs: driver.browser.tabs.all.values().flatMap((tab) => summarise(driver, tab, context)),
    }),
    render: ({ tabs }) =>
      untrusted(
        latest(
          tabs.map(({ tabId, url, title, holder }) =>
            [tabId, oneLine(url, 200), JSON.stringify(oneLine(title, 100)), holder && `held by ${holder}`]
              .join(' ')
              .trim(),
          ),
        ),
      ),
  }),
  browser_close: defineTool({
    description: 'Close a tab that you hold.',
    ...ON_A_TAB,
    subject: ({ tabId }, caller) => {
      const { openedBy } = driver.tabFor(tabId, caller);
      driver.claims.checkHeld(tabId, caller);
      return openedBy.id === caller.id ? { releasesOwn: true } : driver.subjectOf(tabId, caller);
    },
    run: async ({ tabId }) => {
      await driver.browser.close(tabId);
      return {};
    },
  }),
  browser_use_start: defineTool({
    description: 'Claim a tab, which you must before you change it.',
    ...ON_A_TAB,
    subject: ({ tabId }, caller) => {
      driver.tabFor(tabId, caller);
      driver.claims.checkNotHeldByAnother(tabId, caller.id);
      return driver.subjectOf(tabId, caller);
    },
    run: async ({ tabId }, { caller, authorize }) => {
      driver.tabFor(tabId, caller);
      if (!isDelegate(caller)) return {};
      if (driver.claims.wasTakenFrom(tabId, caller.id)) {
        const { site } = await driver.subjectOf(tabId, caller);
        const summary = 'Use the tab that you took back.';
        await authorize({ needs: [{ kind: 'site-action', target: site.origin }], preview: () => ({ summary }) });
      }
      driver.claims.give(tabId, caller);
      return {};
    },
  }),
  browser_use_end: defineTool({
    description: 'Give up your claim on a tab.',
    ...ON_A_TAB,
    subject: ({ tabId }, caller) => {
      driver.tabFor(tabId, caller);
      driver.claims.checkNotHeldByAnother(tabId, caller.id);
      return { releasesOwn: true };
    },
    run: ({ tabId }, { caller }) => {
      driver.tabFor(tabId, caller);
      if (isDelegate(caller)) driver.claims.release(tabId);
      else driver.claims.takeBack(tabId);
      return {};
    },
  }),
  browser_cdp: defineTool({
    description: "Send a raw Chrome DevTools Protocol command to a tab's page.",
    capabilities: ['owner'],
    input: z.object({
      tabId: TabId,
      method: z
        .string()
        .regex(/^\w+\.\w+$/)
        .max(200)
        .describe('As in Page.getLayoutMetrics'),
      params: z.record(z.string(), z.unknown()).optional().describe("The command's parameters"),
    }),
    output: z.object({ result: z.unknown() }),
    unlogged: ['params'],
    run: ({ tabId, method, params }, context) =>
      driver.browser.use(tabId, context, async ({ cdp }) => ({
        result: await cdp.send(method as never, params as never).catch((error: unknown) => {
          throw new ToolError('TOOL_FAILED', messageOf(error));
        }),
      })),
  }),
});
