import * as z from 'zod';
import { type Core, defineTool } from '../../../core/index.ts';
import {
  COLOR_SCHEMES,
  DEVICES,
  type DeviceName,
  NETWORKS,
  type PickedElement,
} from '../../../protocol/browser/browser.ts';
import { Nothing } from '../../../protocol/schemas.ts';
import type { Browser } from '../browser.ts';
import type { DevTools } from '../develop/devtools.ts';
import { exportTest, TEST_FORMATS } from '../develop/export-test.ts';
import { describeElement, waitForPick } from '../develop/picker.ts';
import type { Recorder } from '../develop/recorder.ts';
import type { Sources } from '../develop/sources.ts';
import type { Screens } from '../stream/screens.ts';
import { done, OneTab, projectOf, tabFor } from './schemas.ts';

const Place = z.object({ path: z.string(), line: z.int(), column: z.int() });
const Headers = z.record(z.string(), z.string());
const Picked: z.ZodType<PickedElement> = z.object({
  ...{ url: z.string(), label: z.string(), selector: z.string(), html: z.string(), styles: Headers },
  ...{ component: z.string().nullable(), source: Place.nullable(), screenshot: z.string().nullable() },
});

interface Parts {
  screens: Screens;
  devtools: DevTools;
  sources: Sources;
  recorder: Recorder;
}

export const developTools = (core: Core, browser: Browser, { screens, devtools, sources, recorder }: Parts) => ({
  tab_emulate: defineTool({
    description: 'Make a tab act as another device, colour scheme or network. What is left out stays as it is.',
    capabilities: ['owner'],
    input: OneTab.extend({
      device: z
        .enum(['none', ...(Object.keys(DEVICES) as DeviceName[])])
        .optional()
        .describe('The screen; none follows the pane'),
      landscape: z.boolean().optional().describe('Turn the device on its side'),
      colorScheme: z.enum(COLOR_SCHEMES).optional().describe('What prefers-color-scheme says'),
      network: z.enum(NETWORKS).optional().describe('The speed of the network'),
    }),
    output: Nothing,
    run: async ({ tabId, device, ...changes }, context) => {
      const emulation = { ...tabFor(browser, tabId, context).emulation, ...changes };
      if (device) emulation.device = device === 'none' ? null : device;
      browser.tabs.update(tabId, { emulation });
      await screens.of(tabId)?.applied;
      return {};
    },
  }),
  tab_read_request: defineTool({
    description: "Read the headers and bodies of a request in a tab's network log, unmasked.",
    capabilities: ['owner', 'read'],
    input: OneTab.extend({ id: z.int().describe('The request') }),
    output: z.object({
      ...{ requestHeaders: Headers, responseHeaders: Headers, requestBody: z.string().nullable() },
      responseBody: z.object({ data: z.string(), isBase64: z.boolean() }).nullable(),
    }),
    run: ({ tabId, id }, context) => browser.network.details(tabFor(browser, tabId, context).tabId, id),
  }),
  tab_clear_log: defineTool({
    description: "Empty a tab's console or network log.",
    capabilities: ['owner'],
    input: OneTab.extend({ log: z.enum(['console', 'network']).describe('Which log') }),
    output: Nothing,
    run: ({ tabId, log }) => {
      (log === 'console' ? browser.console : browser.network.log).clear(browser.tab(tabId).tabId);
      if (log === 'console') browser.tabs.update(tabId, { errorCount: 0 });
      return {};
    },
  }),
  tab_run_in_console: defineTool({
    description: "Run JavaScript as a console does, and show its value in the tab's console.",
    capabilities: ['owner'],
    input: OneTab.extend({ expression: z.string().describe('The code') }),
    output: z.object({ text: z.string(), isError: z.boolean() }),
    unlogged: ['expression'],
    run: ({ tabId, expression }, context) =>
      browser.use(tabId, context, (page) => browser.console.run(page, expression)),
  }),
  tab_find_source: defineTool({
    description: "Find the line of the project that a line of a tab's script came from, through its source map.",
    capabilities: ['owner', 'read'],
    input: OneTab.extend({
      url: z.string().describe("The script's address"),
      line: z.int().min(1).describe('The line in it'),
      column: z.int().min(1).default(1).describe('The column'),
    }),
    output: z.object({ source: Place.nullable() }),
    run: ({ tabId, ...position }, context) =>
      browser.use(tabId, context, async (page) => ({
        source: await sources.locate(page, projectOf(browser.tab(tabId)), position),
      })),
  }),
  tab_pick_element: defineTool({
    description: 'Wait for the user to click an element in a tab; give its HTML, styles, picture and source line.',
    capabilities: ['owner'],
    timeoutMs: null,
    input: OneTab,
    output: z.object({ element: Picked }),
    run: async ({ tabId }, context) => {
      const { projectId } = tabFor(browser, tabId, context);
      const page = await browser.page(tabId);
      const node = await waitForPick(page, context.signal, () => context.progress({ message: 'Click an element.' }));
      return { element: await browser.use(tabId, context, () => describeElement(page, node, sources, projectId)) };
    },
  }),
  tab_attach_devtools: defineTool({
    description: "Open Chromium's DevTools for a tab, and the stream that shows them.",
    capabilities: ['owner'],
    input: OneTab,
    output: z.object({ ticket: z.string() }),
    run: async ({ tabId }, context) => ({
      ticket: core.endpoints.openStream(context.caller, await devtools.prepare(tabFor(browser, tabId, context).tabId)),
    }),
  }),
  tab_show_devtools: defineTool({
    description: "Show Chromium's DevTools for a tab in a pane.",
    capabilities: ['owner'],
    input: OneTab,
    output: Nothing,
    run: ({ tabId }) => devtools.show(tabId).then(done),
  }),
  tab_start_recording: defineTool({
    description: 'Record what a person or an agent does in a tab, in place of any earlier recording.',
    capabilities: ['owner'],
    input: OneTab,
    output: Nothing,
    run: ({ tabId }, context) => browser.use(tabId, context, (page) => recorder.start(page).then(done)),
  }),
  tab_export_recording: defineTool({
    description: "Stop a tab's recording, and give it as a test.",
    capabilities: ['owner'],
    input: OneTab.extend({ format: z.enum(TEST_FORMATS).default('playwright').describe('The test runner') }),
    output: z.object({ code: z.string() }),
    run: ({ tabId, format }, context) => ({
      code: exportTest(recorder.stop(tabFor(browser, tabId, context).tabId), format),
    }),
  }),
});
