import type { ToolInput } from '@api';
import type { SourcePlace, Tab } from '@protocol/browser/browser.ts';
import { call } from '@/_client/index.ts';
import { tryTo } from '@/_ui/index.ts';

export function go({ tabId }: Tab, action: ToolInput<'tab_go'>['action']): Promise<unknown> {
  return tryTo('do that in the tab', call('tab_go', { tabId, action }));
}

export function navigate({ tabId }: Tab, url: string): Promise<unknown> {
  return tryTo('open that address', call('tab_navigate', { tabId, url }));
}

export function openSource(projectId: string, place: SourcePlace): Promise<unknown> {
  return tryTo('open the file', call('workspace_show_file', { projectId, ...place }));
}
