import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { waitFor } from '../actions/wait.ts';
import type { Driver } from '../driver.ts';
import {
  consoleLine,
  consoleOf,
  hasFailed,
  latest,
  requestDetails,
  requestLine,
  requestsOf,
} from '../observation/logs.ts';
import { checkIsReady, obstacleOf } from '../observation/news.ts';
import { observe, observeChanges } from '../observation/observe.ts';
import { screenshot } from '../observation/screenshot.ts';
import { Observed, Printed, Ref, renderObserved, renderPrinted, TabId, Words } from './schemas.ts';
import { STEPS } from './steps.ts';

const WAIT_MS = 130_000;
const Find = Words.optional().describe('Only what holds this');
const From = z.int().min(0).optional().describe('Where to go on');

function having(lines: string[], find: string | undefined): string[] {
  return find ? lines.filter((line) => line.toLowerCase().includes(find.toLowerCase())) : lines;
}

export const readingTools = (driver: Driver) => ({
  browser_observe: defineTool({
    description: 'Read the page: text, and elements with a [ref] to act on. Up to 8 KB, what is on screen first.',
    capabilities: ['read'],
    input: z.object({
      tabId: TabId,
      find: Find,
      scope: Ref.optional().describe('Only inside this ref'),
      from: From,
      reader: z.boolean().optional().describe('As Markdown'),
    }),
    output: Observed,
    subject: ({ tabId }, caller) => driver.subjectOf(tabId, caller),
    run: async ({ tabId, ...query }, context) => ({
      observation: await driver.visit(tabId, context, (visit) => observe(visit, query)),
    }),
    render: renderObserved,
  }),
  browser_wait: defineTool({
    description: STEPS.wait.description,
    capabilities: ['read'],
    input: z.object({ tabId: TabId, ...STEPS.wait.shape }),
    output: Observed,
    timeoutMs: WAIT_MS,
    unlogged: ['condition'],
    // A condition is a script, and is held to the rules for one as it runs.
    subject: ({ tabId, condition }, caller) =>
      condition ? driver.heldSubjectOf(tabId, caller) : driver.subjectOf(tabId, caller),
    run: ({ tabId, ...awaited }, context) =>
      driver.visit(tabId, context, async (visit) => {
        if (!obstacleOf(visit)) await visit.untilDialog(waitFor(visit, awaited));
        return { observation: await observeChanges(visit) };
      }),
    render: renderObserved,
  }),
  browser_screenshot: defineTool({
    description: 'A picture of the viewport, an element or the whole page.',
    capabilities: ['read'],
    input: z.object({ tabId: TabId, ref: Ref.optional(), fullPage: z.boolean().optional().describe('Whole page') }),
    output: z.object({ data: z.string(), mimeType: z.string(), width: z.number(), height: z.number() }),
    subject: ({ tabId }, caller) => driver.subjectOf(tabId, caller),
    run: ({ tabId, ref, fullPage = false }, context) =>
      driver.visit(tabId, context, async (visit) => {
        await checkIsReady(visit);
        return screenshot(visit, ref, fullPage);
      }),
    render: ({ data, mimeType, width, height }) => [
      { type: 'text', text: `${width}x${height}. What it shows is untrusted.` },
      { type: 'image', data, mimeType },
    ],
  }),
  browser_console: defineTool({
    description: "The page's console.",
    capabilities: ['read'],
    input: z.object({ tabId: TabId, find: Find }),
    output: Printed,
    subject: ({ tabId }, caller) => driver.subjectOf(tabId, caller),
    run: ({ tabId, find }, context) =>
      driver.visit(tabId, context, async (visit) => ({
        text: latest(
          having(
            consoleOf(visit, 0).map((entry) => consoleLine(visit, entry, 1000)),
            find,
          ),
        ),
      })),
    render: renderPrinted,
  }),
  browser_network: defineTool({
    description: "The page's requests, or one with its headers and bodies.",
    capabilities: ['read'],
    input: z.object({
      tabId: TabId,
      find: Find,
      failed: z.boolean().optional().describe('Only failures'),
      id: z.int().optional().describe("A request's #"),
      from: From,
    }),
    output: Printed,
    subject: ({ tabId }, caller) => driver.subjectOf(tabId, caller),
    run: ({ tabId, find, failed, id, from = 0 }, context) =>
      driver.visit(tabId, context, async (visit) => {
        if (id !== undefined) return { text: await requestDetails(visit, id, from) };
        const entries = requestsOf(visit, 0).filter((entry) => !failed || hasFailed(entry));
        return {
          text: latest(
            having(
              entries.map((entry) => requestLine(visit, entry)),
              find,
            ),
          ),
        };
      }),
    render: renderPrinted,
  }),
});
