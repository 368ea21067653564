import type { WebSocket } from 'ws';
import { attachPane } from '../../../server/features/browser/testing/pane.ts';
import { addModel } from '../../../server/features/model/testing/index.ts';
import { openRepository } from '../../../server/testing/git.ts';
import type { TestBerth } from '../../../server/testing/index.ts';
import { follow, openCalls, openStream, startSite } from '../../testing/clients.ts';

const TERMINALS = 20;
const TABS = 20;
const AUDIT_RECORDS = 52_000;
/** A transcript grows with its conversation by design, so each is deleted after this many turns. */
const TURNS = 10;
/** The scrollback is filled at once. */
const PRINT = `seq 1100; while :; do printf '\\e[32m%s\\e[0m built a module\\n' $RANDOM-{1..20}; read -t 2; done\r`;
/** Only tabs whose logs are full go on polling. The others' logs would be longer on a machine that takes longer. */
const PAGE = `<title>Soak</title><button onclick="this.textContent = Math.random()">Go</button><script>
  const poll = () => fetch('/poll').then(() => { for (let line = 0; line < 20; line++) console.log('polled', line); });
  poll();
  if (sessionStorage.isFull) setInterval(poll, 4000);
</script>`;
const FILL_LOGS = `(async () => {
  for (let count = 0; count < 1000; count++) console.log('polled', (await fetch('/poll')).status);
  sessionStorage.isFull = true;
})()`;

/** Brings the audit log to its bound, as some days of work do. Until then it rightly grows. */
async function fillAudit(berth: TestBerth, projectId: string): Promise<void> {
  const args = { processId: 'of no process', search: 'arguments as long as those of a usual call. '.repeat(3) };
  for (const caller of [berth, await berth.delegate(projectId)]) {
    for (let sent = 0; sent < AUDIT_RECORDS; sent += 500) {
      await Promise.all(Array.from({ length: 500 }, () => caller.attempt('process_logs', args)));
    }
  }
}

/** Starts the terminals, tabs and agent. The result does one round of work, in which some of each come and go. */
export async function startWorkload(berth: TestBerth): Promise<(round: number) => Promise<void>> {
  const { projectId } = await openRepository(berth, { 'notes.txt': '' });
  await berth.call('settings_set', { key: 'terminal.scrollback', value: 1000 });
  await berth.call('settings_set', { key: 'browser.maxLoadedTabs', value: TABS + 1 });
  await berth.call('settings_set', { key: 'checkpoints.keep', value: 20 });
  await fillAudit(berth, projectId);
  const site = await startSite(PAGE);
  const model = await addModel(berth);

  const openTerminal = async (): Promise<string> => {
    const { terminalId } = await berth.call('terminal_create', { projectId });
    await berth.call('terminal_write', { terminalId, data: PRINT });
    await openStream(
      berth,
      await berth.call('terminal_attach', { terminalId, viewerId: 'soak' }),
      (data, isOutput, socket) => {
        if (isOutput) socket.send(JSON.stringify({ type: 'drawn', bytes: data.length }));
        else if (JSON.parse(String(data)).type === 'screen') socket.send('{"type":"shown"}');
      },
    );
    return terminalId;
  };
  const openTab = async (): Promise<string> => (await berth.call('browser_open', { projectId, url: site })).tabId;
  const terminals: string[] = [];
  const tabs: string[] = [];
  while (terminals.length < TERMINALS) terminals.push(await openTerminal());
  while (tabs.length < TABS) tabs.push(await openTab());
  for (const tabId of tabs.slice(0, TABS / 2))
    await berth.call('browser_evaluate', { tabId, expression: FILL_LOGS }, { timeoutMs: 120_000 });

  let agentId = '';
  let window: WebSocket | undefined;
  const startAfresh = async (): Promise<void> => {
    if (agentId) await berth.call('agent_delete', { agentId });
    ({ agentId } = await berth.call('agent_create', { projectId, model: 'test/scripted', mode: 'auto' }));
    window?.close();
    window = await openCalls(berth);
    for (const topic of ['tabs', 'terminals', 'conversations']) follow(window, topic);
    for (const topic of ['gitStates', 'processes']) follow(window, topic, projectId);
    follow(window, 'transcripts', agentId);
  };
  const talk = async (round: number): Promise<void> => {
    const text = Array.from({ length: 100 }, (_, word) => `word ${word} of round ${round} `);
    model.script(
      { calls: [['workspace_read_file', { path: 'notes.txt' }]] },
      { calls: [['workspace_write_file', { path: 'notes.txt', text: text.join('\n') }]] },
      { calls: [['shell_run', { command: 'wc notes.txt' }]] },
      { text, paceMs: 30 },
    );
    const { stopReason, reply } = await berth.call('agent_send', { agentId, text: `Round ${round}`, wait: true });
    if (stopReason !== 'end_turn') throw new Error(`Round ${round} ended with ${stopReason}: ${reply}`);
  };
  const browse = async (round: number): Promise<void> => {
    const tabId = tabs[round % TABS];
    const pane = await attachPane(berth, tabId);
    await berth.call('browser_navigate', { tabId, url: `${site}/${round % 7}` });
    await berth.call('browser_click', { tabId, x: 20, y: 15 });
    await berth.call('terminal_read', { terminalId: terminals[round % TERMINALS] });
    pane.socket.close();
    // Half of each stay to the end, to show what grows with age.
    if (round % 3 === 0) {
      await berth.call('terminal_close', { terminalId: terminals.splice(TERMINALS / 2, 1)[0] });
      terminals.push(await openTerminal());
      await berth.call('tab_close', { tabId: tabs.splice(TABS / 2, 1)[0] });
      tabs.push(await openTab());
    }
  };
  return async (round) => {
    if (round % TURNS === 0) await startAfresh();
    await Promise.all([talk(round), browse(round)]);
  };
}
