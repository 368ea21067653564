import type { Protocol } from 'puppeteer-core';
import { copyStart } from '../../../core/index.ts';
import type { ConsoleEntry, StackFrame } from '../../../protocol/browser/browser.ts';
import { originOf } from '../tabs/address.ts';
import { ignore, type LivePage, type SessionEvent } from '../tabs/live-page.ts';
import type { Tabs } from '../tabs/tabs.ts';
import { BoundedLog } from './bounded-log.ts';
import { describeArguments, describeValue, stackInText, stackOf } from './format.ts';

const MAX_TEXT_CHARACTERS = 4000;
const LEVELS: Record<string, ConsoleEntry['level']> = {
  error: 'error',
  assert: 'error',
  warning: 'warning',
  debug: 'debug',
  verbose: 'debug',
};

/** Where an error was made says more than where it was logged. */
function bestStack(values: Protocol.Runtime.RemoteObject[], trace?: Protocol.Runtime.StackTrace): StackFrame[] {
  const own = stackInText(values.find(({ subtype }) => subtype === 'error')?.description ?? '');
  return own.length > 0 ? own : stackOf(trace);
}

/** What each tab's pages logged, threw, or were told by the browser. */
export class ConsoleLog extends BoundedLog<ConsoleEntry> {
  constructor(private readonly tabs: Tabs) {
    super();
    tabs.events.on((event) => {
      if (event.type === 'closed') this.clear(event.tabId);
      if (event.type === 'navigated' && !event.isSameDocument) tabs.update(event.tabId, { errorCount: 0 });
    });
  }

  /** Evaluates as DevTools' console does. Its entries have no origin, so no site rule shows them to a delegate. */
  async run({ tabId, cdp }: LivePage, expression: string): Promise<{ text: string; isError: boolean }> {
    const note = (level: ConsoleEntry['level'], text: string): void =>
      void this.add({
        tabId,
        at: Date.now(),
        level,
        text: copyStart(text, MAX_TEXT_CHARACTERS),
        origin: 'null',
        stack: [],
      });
    note('debug', `› ${expression}`);
    const options = { replMode: true, includeCommandLineAPI: true, generatePreview: true, userGesture: true };
    const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', { expression, ...options });
    const text = result.type === 'string' ? JSON.stringify(result.value) : describeValue(result);
    note(exceptionDetails ? 'error' : 'log', text);
    return { text, isError: exceptionDetails !== undefined };
  }

  follow({ page: { tabId }, cdp }: SessionEvent): void {
    const origins = new Map<number | undefined, string>();
    let sessionOrigin = 'null';
    const log = (kind: string, text: string, stack: StackFrame[], contextId?: number): void => {
      const tab = this.tabs.all.get(tabId);
      if (!tab) return;
      const level = LEVELS[kind] ?? 'log';
      const origin = origins.get(contextId) ?? sessionOrigin;
      const entry = this.add({
        tabId,
        at: Date.now(),
        level,
        text: copyStart(text, MAX_TEXT_CHARACTERS),
        origin,
        stack,
      });
      if (level === 'error') this.tabs.update(tabId, { errorCount: tab.errorCount + 1 });
      this.tabs.events.emit({ type: 'console', tabId, entry });
    };

    cdp.send('Log.enable').catch(ignore);
    cdp.on('Runtime.executionContextsCleared', () => origins.clear());
    cdp.on('Runtime.executionContextCreated', ({ context }) => {
      if (!context.auxData?.isDefault) return;
      if (origins.size === 0) sessionOrigin = originOf(context.origin);
      origins.set(context.id, originOf(context.origin));
    });
    cdp.on('Runtime.consoleAPICalled', ({ type, args, stackTrace, executionContextId }) => {
      if (type === 'endGroup' || type === 'clear') return;
      log(type, describeArguments(args), bestStack(args, stackTrace), executionContextId);
    });
    cdp.on('Runtime.exceptionThrown', ({ exceptionDetails: details }) => {
      const { text, exception, stackTrace, url, lineNumber, columnNumber, executionContextId } = details;
      const stack = bestStack(exception ? [exception] : [], stackTrace);
      if (stack.length === 0 && url) stack.push({ name: '', url, line: lineNumber + 1, column: columnNumber + 1 });
      const prefix = /^Uncaught(?: \(in promise\))?/.exec(text)?.[0] ?? text;
      log('error', exception ? `${prefix} ${describeValue(exception)}` : text, stack, executionContextId);
    });
    cdp.on('Log.entryAdded', ({ entry: { level, text, url, source, stackTrace } }) => {
      if (source === 'network' && url?.endsWith('/favicon.ico')) return;
      log(level, source === 'network' && url ? `${text} ${url}` : text, stackOf(stackTrace));
    });
  }
}
