// What one call costs over tRPC and from the command line, against the floor of each.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { BIN, defer, race, type Suite, scratchFolder, startBerth } from '../lib/index.ts';

const EMPTY_SERVER = `
  import { initTRPC } from '@trpc/server';
  import { createHTTPServer } from '@trpc/server/adapters/standalone';
  const t = initTRPC.create();
  const server = createHTTPServer({ router: t.router({ empty: t.procedure.query(() => ({})) }) });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;
/** Timed in runs, so that the batched audit writes are paid for within the figure. */
const CALLS_IN_A_RUN = 500;

export const run: Suite = async () => {
  const berth = await startBerth(scratchFolder());
  const empty = spawn(process.execPath, ['--input-type=module', '--eval', EMPTY_SERVER], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  defer(() => empty.kill());
  const port = Number((await once(empty.stdout, 'data'))[0]);

  const calling = (url: string) => async (): Promise<void> => {
    for (let count = 0; count < CALLS_IN_A_RUN; count++) {
      const response = await fetch(url, { headers: { authorization: `Bearer ${berth.token}` } });
      if (!response.ok) throw new Error(await response.text());
      await response.json();
    }
  };
  const trpc = await race(
    { berth: calling(`${berth.url}/api/trpc/app_health`), floor: calling(`http://127.0.0.1:${port}/empty`) },
    7,
    2,
  );

  const node =
    (...args: string[]) =>
    (): Promise<unknown> =>
      promisify(execFile)(process.execPath, args, { env: berth.env });
  const cli = await race({ berth: node(BIN, 'call', 'app_health', '--json'), floor: node('-e', '0') }, 41);

  return [
    {
      measure: 'An audited tool call over tRPC',
      unit: 'ms',
      berth: trpc.berth / CALLS_IN_A_RUN,
      against: { name: 'an empty procedure', value: trpc.floor / CALLS_IN_A_RUN },
      target: { atMost: 2 },
    },
    {
      measure: 'A whole `berth call`',
      unit: 'ms',
      berth: cli.berth,
      against: { name: '`node -e 0`', value: cli.floor },
      target: { atMost: 2 },
    },
  ];
};
