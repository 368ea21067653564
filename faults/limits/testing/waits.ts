import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from '@jest/globals';
import { startProtectedServer } from '../../../server/features/connector/testing/protected-server.ts';
import { startBerth, until } from '../../../server/testing/index.ts';
import { follow, openCalls, startSite } from '../../testing/clients.ts';
import { repositoryOf } from './git.ts';
import { givesUp, type Scene, type Trial, times } from './trial.ts';

/** Gives an agent a file that its language server takes `before` seconds over. Resolves to an edit that makes that `after`. */
async function slowEdit({ berth, call }: Scene, before: number, after: number): Promise<() => Promise<unknown>> {
  const server = { id: 'slow', command: process.execPath, args: [resolve('faults/testing/fixture-language.mjs')] };
  await call('settings_set', {
    key: 'language.servers',
    value: [{ ...server, languages: { '.slow': 'slow' }, runsProjectCode: false }],
  });
  const { projectId } = await berth.openProject({ 'a.slow': `${before}`, 'first.slow': '0' });
  await call('workspace_diagnostics', { projectId, path: 'first.slow' });
  const agent = await berth.delegate(projectId, 'auto');
  const edits = [{ oldText: `${before}`, newText: `${after}` }];
  return async () => (await agent.call('workspace_edit_file', { projectId, path: 'a.slow', edits })).newErrors;
}

/** Runs a command that prints `at <seconds since 1970>`, kills the server, and gives how old the last line kept was. */
async function ageAtKill(command: string, killAfterSeconds: number): Promise<number> {
  const first = await startBerth();
  const { terminalId } = await first.call('terminal_create', {});
  await first.call('terminal_write', { terminalId, data: `${command}\r` });
  await first.call('terminal_wait', { terminalId, pattern: 'at \\d+' });
  await delay(killAfterSeconds * 1000);
  const killedAt = Date.now() / 1000;
  const berth = await first.restart('SIGKILL');
  const { text } = await berth.call('terminal_read', { terminalId, scrollback: 1000 });
  await berth.stop();
  return killedAt - Number([...text.matchAll(/at (\d+)/g)].at(-1)?.[1] ?? 0);
}

/** The limits on time that take long to reach, or that a test must let pass. */
export const WAIT_TRIALS: Trial[] = [
  givesUp("attempts: An attempt's tests", 600, async (scene) => {
    const { call, projectId } = scene;
    repositoryOf(scene).commit('First', { 'a.txt': '' });
    await call('configuration_save', { projectId, name: 'test', command: 'seq 100000; sleep 6000' });
    const task = { projectId, text: 'Go', models: ['test/scripted'], mode: 'ask' as const, wait: true };
    const [{ agentId }] = (await call('agent_attempts_run', task)).attempts;
    return async () => {
      const output = [...times(60, (line) => 99_941 + line), 'Stopped after 600 s.'].join('\n');
      expect((await call('attempt_test', { agentId })).tests).toMatchObject({ status: 'failed', output });
    };
  }),
  {
    row: 'connectors: Finishing a sign-in',
    limit: 600,
    waits: true,
    async run({ call }) {
      const finishAfter = async (name: string, seconds: number): Promise<string> => {
        await call('connector_add', { name, url: (await startProtectedServer()).url });
        const { url } = await call('connector_sign_in', { name });
        await delay(seconds * 1000);
        return (await fetch(url ?? '')).text();
      };
      expect(await Promise.all([finishAfter('early', 570), finishAfter('late', 605)])).toEqual([
        expect.stringContaining('signed in to early'),
        expect.stringContaining('has expired. Start again'),
      ]);
    },
  },
  givesUp('git: Wait for an answer to a prompt', 300, async (scene) => {
    const remote = await startSite((_, response) => response.writeHead(401, { 'www-authenticate': 'Basic' }).end());
    repositoryOf(scene).git('remote', 'add', 'origin', remote);
    let isFollowing = false;
    follow(await openCalls(scene.berth, (data) => (isFollowing ||= data.includes('"data"'))), 'gitPrompts');
    await until(() => isFollowing);
    return () => expect(scene.call('git_fetch', { projectId: scene.projectId })).rejects.toThrow('got no answer');
  }),
  {
    row: "models: A provider's silence",
    limit: 1800,
    waits: true,
    async run({ call, model }) {
      const key = 'models.silenceSeconds';
      expect(await call('settings_get', { key })).toMatchObject({ value: 1800 });
      await call('settings_set', { key, value: 20 });
      const complete = (): Promise<unknown> => call('model_complete', { model: 'test/scripted', prompt: 'Go' });
      model.script(() => delay(14_000, { text: 'Late', hold: delay(28_000) }));
      expect(await complete()).toMatchObject({ text: 'Late' });
      const never = new Promise<string>(() => {});
      model.script(() => never, { text: 'Begun', hold: never });
      await Promise.all(times(2, () => expect(complete()).rejects.toThrow(`raise ${key}`)));
      await until(() => model.heard.every(({ wasAbandoned }) => wasAbandoned));
    },
  },
  {
    row: "languages: Wait for an edit's errors",
    limit: 10,
    waits: true,
    async run(scene) {
      expect(await (await slowEdit(scene, 6, 7))()).toEqual([expect.stringContaining('Took 7 s')]);
      for (const [before, after] of [
        [15, 0],
        [0, 1000],
      ])
        expect(await (await slowEdit(scene, before, after))()).toEqual([expect.stringContaining('Not known')]);
    },
  },
  {
    row: 'terminal: Output that `kill -9` of the server can lose',
    limit: 15,
    waits: true,
    async run() {
      expect(await ageAtKill('date +"at %s"', 3)).toBeLessThan(60);
      expect(await ageAtKill('while date +"at %s"; do sleep 0.2; done', 20)).toBeLessThan(15);
    },
  },
  givesUp('documents: Time', 120, async ({ attempt, projectId }) => async () => {
    // The time that emphasis which never closes takes to parse grows with the square of its length.
    const markdown = '*a a_ '.repeat(160_000);
    expect(await attempt('document_export', { projectId, path: 'a.docx', markdown })).toMatchObject({
      error: { code: 'TIMEOUT' },
    });
  }),
];
