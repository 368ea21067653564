import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { app, type DownloadItem, type Session, session as sessions, type WebContents } from 'electron';
import { BLANK_URL } from '../../server/protocol/browser/browser.ts';
import type { DownloadProgress, Partition, Views } from '../relay/views.ts';
import { Permissions } from '../rules.ts';
import type { Stage } from './stage.ts';
import { TabView } from './tab-view.ts';

function download(stage: Stage, item: DownloadItem, contents: WebContents | undefined): void {
  const file = { url: item.getURL(), name: item.getFilename(), cancel: () => item.cancel() };
  const wanted = stage.viewOf(contents?.id)?.listener?.downloads(file);
  if (!wanted) {
    item.cancel();
    return;
  }
  const report = (state: DownloadProgress['state']): void =>
    wanted.report({ state, receivedBytes: item.getReceivedBytes(), totalBytes: item.getTotalBytes() });
  item.setSavePath(wanted.path);
  item.on('updated', (_, state) => (state === 'interrupted' ? item.cancel() : report('inProgress')));
  item.once('done', (_, state) => report(state === 'completed' ? state : 'canceled'));
}

function partitionOf(stage: Stage, session: Session): Partition {
  const permissions = new Permissions();
  session.setPermissionCheckHandler((_, name, origin, { mediaType }) => permissions.allows(origin, name, [mediaType]));
  session.setPermissionRequestHandler((_, name, answer, details) =>
    answer(permissions.allows(details.requestingUrl, name, 'mediaTypes' in details ? details.mediaTypes : [])),
  );
  session.removeAllListeners('will-download').on('will-download', (_, item, from) => download(stage, item, from));
  session.webRequest.onBeforeRequest({ urls: ['<all_urls>'], types: ['mainFrame'] }, async (request, answer) => {
    const view = stage.viewOf(request.webContentsId);
    answer({ cancel: view?.isGuarded === false && !(await view.listener?.mayLoad(request.url, request.method)) });
  });
  return {
    async open() {
      const view = new TabView(stage, session);
      // Until it has loaded something it has no renderer, and its debugger does not answer.
      await view.contents.loadURL(BLANK_URL).catch((error: unknown) => {
        view.close();
        throw error;
      });
      return view;
    },
    permit: (name, isGranted, origin) => permissions.set(name, isGranted, origin),
    close: () => (session.isPersistent() ? session.cookies.flushStore() : session.clearData()),
  };
}

/** A profile's partition lies in that profile's folder, so that deleting the profile deletes it. */
export function electronViews(stage: Stage, profilesFolder: string): Views {
  return {
    version: { product: `Chrome/${process.versions.chrome}`, userAgent: app.userAgentFallback },
    partition: async (profileId) =>
      partitionOf(
        stage,
        profileId === null
          ? sessions.fromPartition(randomUUID())
          : sessions.fromPath(join(profilesFolder, profileId, 'Desktop')),
      ),
  };
}
