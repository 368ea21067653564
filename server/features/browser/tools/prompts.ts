import { stat } from 'node:fs/promises';
import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Nothing, ProjectPath } from '../../../protocol/schemas.ts';
import type { Projects } from '../../project/index.ts';
import type { Browser } from '../browser.ts';
import { ignore } from '../tabs/live-page.ts';
import type { Uploads } from '../uploads.ts';
import { done, OneTab, projectOf, tabFor } from './schemas.ts';

const FileName = z
  .string()
  .min(1)
  .max(255)
  .refine((name) => !/[/\\\0]|^\.\.?$/.test(name), 'A file name has no folders');
const Files = z.array(z.object({ name: FileName, base64: z.string() })).max(1000);

/** Answers to what a page asks of the user. */
export const promptTools = (browser: Browser, projects: Projects, uploads: Uploads) => ({
  tab_answer_dialog: defineTool({
    description: "Answer a page's alert, confirm, prompt or leave-page dialog.",
    capabilities: ['owner'],
    input: OneTab.extend({
      accept: z.boolean().describe('False cancels'),
      text: z.string().optional().describe("A prompt's answer"),
    }),
    output: Nothing,
    unlogged: ['text'],
    run: ({ tabId, accept, text }, context) =>
      browser.answerDialog(tabFor(browser, tabId, context).tabId, accept, text).then(done),
  }),
  tab_sign_in: defineTool({
    description: "Answer a site's HTTP authentication. With no user name, it is cancelled.",
    capabilities: ['owner'],
    input: OneTab.extend({
      origin: z.string().describe('The site that asks'),
      username: z.string().optional().describe('The user name'),
      password: z.string().default('').describe('The password'),
    }),
    output: Nothing,
    unlogged: ['username', 'password'],
    run: ({ tabId, origin, username, password }, context) => {
      tabFor(browser, tabId, context);
      browser.requests.signIn(tabId, origin, username === undefined ? undefined : { username, password });
      return {};
    },
  }),
  tab_choose_files: defineTool({
    description: "Answer a page's file chooser, or drop files on the page. With no files, the chooser is cancelled.",
    capabilities: ['owner'],
    input: OneTab.extend({
      paths: z.array(ProjectPath).max(1000).default([]).describe("Files of the tab's project"),
      files: Files.default([]).describe('Files given by name and content'),
      dropAt: z.object({ x: z.number(), y: z.number() }).optional().describe('Drop them at this point instead'),
    }),
    output: Nothing,
    unlogged: ['files'],
    run: async ({ tabId, paths, files, dropAt }, context) => {
      const tab = tabFor(browser, tabId, context);
      const inProject = async (path: string): Promise<string> => {
        const { absolute } = await projects.resolve(projectOf(tab), path);
        if (await stat(absolute).catch(ignore)) return absolute;
        throw new ToolError('NOT_FOUND', `There is no file ${path} in the project.`);
      };
      const chosen = await Promise.all([...paths.map(inProject), ...files.map((file) => uploads.store(tabId, file))]);
      if (chosen.length > 0 && !browser.engines.isOnThisMachine)
        throw new ToolError('CONFLICT', "A Chromium on another machine cannot read this one's files.");
      if (!dropAt) return browser.chooseFiles(tabId, chosen).then(done);
      const data = { items: [], files: chosen, dragOperationsMask: 1 };
      return browser.use(tabId, context, async ({ cdp }) => {
        for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
          await cdp.send('Input.dispatchDragEvent', { type, ...dropAt, data });
        return {};
      });
    },
  }),
  tab_dismiss_popup: defineTool({
    description: 'Clear the notice of a blocked popup.',
    capabilities: ['owner'],
    input: OneTab,
    output: Nothing,
    run: ({ tabId }) => {
      browser.tabs.update(browser.tab(tabId).tabId, { blockedPopup: null });
      return {};
    },
  }),
});
