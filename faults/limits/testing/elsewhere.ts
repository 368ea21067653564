const at = (file: string, title: string): [string, string] => [`server/features/${file}.test.ts`, title];

/** The limits that a test beside their feature reaches, with that test's file and a part of its title. */
export const ELSEWHERE: Record<string, [file: string, title: string]> = {
  'acp: Time to obey Stop': at('agent/acp/acp', 'ends an agent that ignores that'),
  'acp: Idle time': at('agent/acp/acp', 'is released when idle'),
  'browser: Chromium restarts': at('browser/tabs/tabs', 'but not without end'),
  'checkpoints: Checkpoints of a project': at('checkpoint/checkpoint', 'pruned by count and by size'),
  "checkpoints: A project's store": at('checkpoint/checkpoint', 'pruned by count and by size'),
  'desktop: Desktop apps attached to one server': ['electron-wrapper/server.test.ts', 'one app at a time attaches'],
  'desktop: Time after a click in which a window may open': [
    'electron-wrapper/rules.test.ts',
    'each click lets a page open one window',
  ],
  'editor: Local history': at('editor/drafts', 'keeps 100 writes of a file'),
  'git: File names': at('checkpoint/checkpoint', 'whose name is not UTF-8'),
  'knowledge: A passage': at('knowledge/text/text', 'chunks are bounded'),
  'languages: Crashes': at('language/language', 'not for ever if it crashes'),
  "plugins: A plugin's archive": at('plugin/files/install', 'a large archive'),
  "plugins: A plugin's files and folders": at('plugin/files/install', 'too many entries'),
  "plugins: A plugin's store": at('plugin/bridge/bridge', 'is bounded'),
  'policies: One pattern on one call': at('policy/policy', 'a slow pattern blocks its call'),
  'run: Matching a pattern': at('process/process', 'would hang the server is refused'),
};
