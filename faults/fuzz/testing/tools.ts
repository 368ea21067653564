import fc from 'fast-check';
import type { CatalogueEntry } from '../../../server/protocol/catalogue.ts';
import { loggedErrors } from '../../testing/log.ts';
import { SEED } from '../../testing/seed.ts';
import { argumentsFor, type Schema } from './arguments.ts';
import { createWorld } from './world.ts';

/** The words of a runtime or a library, which tell a user nothing. */
const RAW =
  /Cannot read prop|is not (a function|iterable)|prisma|SQLITE_|\bERR_[A-Z]+_[A-Z]|Protocol error \(|^E[A-Z]+: |\[object Object/;
/** A call that waits, as for a click, is ended by this. */
const WAIT_MS = 2500;
const WAITS = /_(wait|follow|pick_element|show_file|connect|load)$/;
const LAST = ['space_close', 'project_forget'];

export interface Findings {
  /** Calls that failed in words that were not meant for a user, and errors that the server logged. */
  faults: string[];
  tools: number;
  /** The tools of which some call succeeded. */
  succeeded: Set<string>;
}

/** Calls each tool that `isChosen` accepts `runs` times, and each of an agent's tools as often as an agent. */
export async function fuzzTools(runs: number, isChosen: (tool: CatalogueEntry) => boolean): Promise<Findings> {
  const { berth, projectId, valuesFor, learn, repair } = await createWorld();
  const agent = await berth.delegate(projectId, 'auto');
  const tools = ((await berth.call('app_tools', {})).tools as CatalogueEntry[])
    .filter((tool) => tool.name !== 'app_stop' && isChosen(tool))
    .sort((a, b) => LAST.indexOf(a.name) - LAST.indexOf(b.name));
  const faults = new Map<string, string>();
  const succeeded = new Set<string>();
  const onProgress = ({ waitingFor }: { waitingFor?: string }): void => {
    if (waitingFor) void berth.attempt('permission_decide', { requestId: waitingFor, allow: false });
  };
  for (const [index, { name, inputSchema, capabilities }] of tools.entries()) {
    const generator = fc.noBias(argumentsFor(inputSchema as Schema, valuesFor(name)));
    const calls = new Map(
      fc.sample(generator, { seed: SEED + index, numRuns: runs }).map((args) => [JSON.stringify(args), args]),
    );
    for (const [run, [shown, args]] of [...calls].entries()) {
      const caller = run % 3 === 2 && !capabilities.includes('owner') ? agent : berth;
      const result = await caller.attempt(name, args, { onProgress, timeoutMs: WAITS.test(name) ? WAIT_MS : 60_000 });
      if (result.ok) {
        succeeded.add(name);
        if (!name.endsWith('_list')) learn(result.content);
        continue;
      }
      const { code, message } = result.error;
      const isStuck = code === 'SHUTTING_DOWN' || (message.includes('took more than') && !WAITS.test(name));
      // A script's or a language server's own error is rightly passed on.
      const isRaw = RAW.test(message) && !/^(browser_(evaluate|cdp|wait)|language_request)$/.test(name);
      if (isStuck || isRaw || message.length < 10)
        faults.set(name + message.slice(0, 30), `${name} ${shown.slice(0, 300)}: ${message.slice(0, 300)}`);
    }
    // Read now, since one of the tools deletes the log.
    for (const error of loggedErrors(berth)) faults.set(error.slice(0, 80), error);
    if (succeeded.has(name) && /_(close|remove|delete|clear|uninstall|stop|update|navigate)$|^policy_create/.test(name))
      await repair();
  }
  await berth.call('app_health', {});
  return { faults: [...faults.values()], tools: tools.length, succeeded };
}
