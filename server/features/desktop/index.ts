import * as z from 'zod';
import { type Core, defineTool } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';
import { Nothing } from '../../protocol/schemas.ts';
import type { Browser } from '../browser/index.ts';
import { ALREADY_ATTACHED, Desktop } from './desktop.ts';

export function createDesktop({ endpoints, log, paths }: Core, { browser }: { browser: Browser }) {
  const desktop = new Desktop(browser, log);
  const tools = {
    desktop_attach: defineTool({
      description: 'Open the stream over which the desktop app hosts browser tabs as native views.',
      capabilities: ['owner'],
      input: Nothing,
      output: z.object({ url: z.string(), ticket: z.string(), profilesFolder: z.string() }),
      run: (_, { caller }) => {
        if (desktop.isAttached) throw new ToolError('CONFLICT', ALREADY_ATTACHED);
        const ticket = endpoints.openStream(caller, (socket) => desktop.attach(socket));
        return { url: endpoints.url, ticket, profilesFolder: paths.folder('profiles') };
      },
    }),
    desktop_status: defineTool({
      description: 'Say whether the desktop app is attached, and which tabs are its native views.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({
        isAttached: z.boolean(),
        views: z.array(z.object({ tabId: z.string(), targetId: z.string() })),
      }),
      run: () => ({ isAttached: desktop.isAttached, views: desktop.views.values() }),
    }),
  };
  return { tools, topics: { desktopViews: desktop.views } };
}
