import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from '@jest/globals';
import fc from 'fast-check';
import { FIXTURE_AGENT } from '../../server/features/agent/testing/chat.ts';
import { addModel } from '../../server/features/model/testing/index.ts';
import { APP, isRunning } from '../../server/features/process/testing/fixtures.ts';
import { openRepository } from '../../server/testing/git.ts';
import { startBerth, type TestBerth, until } from '../../server/testing/index.ts';
import { startSite } from './clients.ts';
import { loggedErrors } from './log.ts';
import { childrenOf, processesNaming } from './processes.ts';
import { SEED } from './seed.ts';

/** Something that is given ever higher numbers. After a kill it holds the last acknowledged one, or the next. */
interface Counter {
  write(berth: TestBerth, number: number): Promise<unknown>;
  read(berth: TestBerth): Promise<number>;
}

const textOf = (number: number): string => `${number}\n`.repeat(2000);

/** NaN for a text that is not whole. */
function numberIn(text: string): number {
  const number = Number.parseInt(text, 10);
  return text === textOf(number) ? number : Number.NaN;
}

function countersIn(projectId: string, root: string, agentId: string): Record<string, Counter> {
  const key = 'permissions.waitSeconds';
  return {
    file: {
      write: (berth, number) =>
        berth.call('workspace_write_file', { projectId, path: 'file.txt', text: textOf(number) }),
      read: async () => numberIn(readFileSync(join(root, 'file.txt'), 'utf8')),
    },
    draft: {
      write: (berth, number) => berth.call('draft_write', { projectId, path: 'draft.txt', text: textOf(number) }),
      read: async (berth) => numberIn((await berth.call('draft_read', { projectId, path: 'draft.txt' })).text),
    },
    setting: {
      write: (berth, value) => berth.call('settings_set', { key, value }).then(() => delay(5)),
      read: async (berth) => Number((await berth.call('settings_get', { key })).value),
    },
    message: {
      async write(berth, number) {
        const isFree = async (): Promise<boolean> =>
          (await berth.call('agent_read', { agentId, limit: 1 })).conversation.queue.length < 3;
        while (!(await isFree())) await delay(10);
        await berth.call('agent_send', { agentId, text: String(number) });
      },
      async read(berth) {
        await berth.call('agent_send', { agentId, text: 'Are you there?', wait: true });
        const { entries } = await berth.call('agent_read', { agentId, limit: 1000 });
        const numbers = entries.filter(({ kind, text }) => kind === 'user' && Number(text)).map(({ text }) => +text);
        // None is missing, and none is there twice.
        expect(numbers).toEqual(numbers.map((_, index) => numbers[0] + index));
        return numbers.at(-1) ?? Number.NaN;
      },
    },
  };
}

/** Each kind of program that a server starts, by a pattern of its command line, with a call that starts it. */
function programsIn(projectId: string, url: string): [RegExp, (berth: TestBerth) => Promise<unknown>][] {
  const closeAll = (berth: TestBerth, tool: string, items: object[], key: string): Promise<unknown> =>
    Promise.all(items.map((item) => berth.call(tool as never, { [key]: item[key] } as never)));
  return [
    [
      /^sleep 600/,
      async (berth) => {
        await closeAll(berth, 'terminal_close', (await berth.call('terminal_list', {})).terminals, 'terminalId');
        const { terminalId } = await berth.call('terminal_create', { projectId });
        await berth.call('terminal_write', { terminalId, data: 'nohup sleep 600 >/dev/null &\r' });
      },
    ],
    [/^node server\.js/, (berth) => berth.call('project_run', { projectId, name: 'site' })],
    [
      /--type=renderer/,
      async (berth) => {
        await closeAll(berth, 'tab_close', (await berth.call('tab_list', {})).tabs, 'tabId');
        await berth.call('browser_open', { url });
      },
    ],
    [/tsserver\.js/, (berth) => berth.call('workspace_diagnostics', { projectId, path: 'a.ts' })],
    [
      /fixture-agent/,
      async (berth) => berth.call('agent_connect', await berth.call('agent_create', { projectId, acp: FIXTURE_AGENT })),
    ],
    [/^sleep 601/, (berth) => berth.call('git_commit', { projectId, message: 'Again', amend: true })],
  ];
}

/**
 * Kills a server `count` times while it writes and starts programs. On every other turn of a program the kill waits
 * until that runs; on the others it may land while it starts.
 */
export async function killRepeatedly(count: number): Promise<void> {
  let berth = await startBerth();
  const { projectId, repository } = await openRepository(berth, { ...APP, 'a.ts': 'let a = 1;', 'draft.txt': '' });
  repository.script('.git/hooks/pre-commit', 'sleep 601');
  (await addModel(berth)).otherwise = { text: ['One, ', 'two, ', 'three.'], paceMs: 3 };
  await berth.call('settings_set', { key: 'run.openPage', value: 'never' });
  await berth.call('configuration_save', { projectId, name: 'site', command: 'node server.js' });
  const { agentId } = await berth.call('agent_create', { projectId, model: 'test/scripted' });
  const counters = Object.entries(countersIn(projectId, repository.path, agentId));
  const programs = programsIn(projectId, await startSite('<h1>Hello</h1>'));
  const acknowledged = Object.fromEntries(counters.map(([name]) => [name, 1]));
  for (const [, counter] of counters) await counter.write(berth, 1);

  const moments = fc.sample(fc.noBias(fc.nat(600)), { seed: SEED, numRuns: count });
  for (const [round, moment] of moments.entries()) {
    const victim = berth;
    const failures: unknown[] = [];
    let isKilled = false;
    const keepOn = async (work: () => Promise<unknown>): Promise<void> => {
      try {
        while (!isKilled) await work();
      } catch (error) {
        if (!isKilled) failures.push(error);
      }
    };
    const atStart = { ...acknowledged };
    const [command, start] = programs[round % programs.length];
    const work = [
      start(victim).catch((error: unknown) => isKilled || failures.push(error)),
      keepOn(() => victim.call('workspace_search', { projectId, query: 'nothing' })),
      keepOn(() => victim.call('checkpoint_create', { projectId })),
      ...counters.map(([name, counter]) =>
        keepOn(async () => {
          await counter.write(victim, acknowledged[name] + 1);
          acknowledged[name]++;
        }),
      ),
    ];
    await until(() => failures.length || counters.every(([name]) => acknowledged[name] > atStart[name]));
    if (Math.floor(round / programs.length) % 2 === 0)
      await until(async () => failures.length || (await childrenOf(victim)).some((each) => command.test(each.command)));
    await delay(moment);
    const children = await childrenOf(victim);
    isKilled = true;
    await victim.stop('SIGKILL');
    await Promise.all(work);
    expect({ round, failures }).toEqual({ round, failures: [] });
    await until(async () => {
      expect([...children.filter(({ pid }) => isRunning(pid)), ...(await processesNaming(victim.home))]).toEqual([]);
      return true;
    });

    berth = await startBerth({ home: victim.home, env: victim.env });
    for (const [name, counter] of counters) {
      const found = await counter.read(berth);
      expect({ round, name, ahead: String(found - acknowledged[name]) }).toEqual({
        round,
        name,
        ahead: expect.stringMatching(/^[01]$/),
      });
      acknowledged[name] = found;
    }
    await until(() => !readdirSync(repository.path).some((name) => name.endsWith('.tmp')));
  }
  expect(await berth.call('recovery_status', {})).toEqual({ loss: null });
  expect(loggedErrors(berth)).toEqual([]);
}
