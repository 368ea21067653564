// Builds what has changed. Arguments name the steps to run; the default is all of them.
import { messageOf } from '../server/protocol/result.ts';
import { assets } from './build/assets.ts';
import { client } from './build/client.ts';
import { plugin } from './build/plugin.ts';
import { prisma } from './build/prisma.ts';
import { server } from './build/server.ts';
import { runStep } from './build/step.ts';
import { tsserver } from './build/tsserver.ts';
import { web } from './build/web.ts';

// The install that `npm start` begins runs this as `prepare`. The build that follows it shows its progress.
if (process.env.BERTH_INSTALLING) process.exit();

const wanted = process.argv.slice(2);
// The server is not whole without its plugins.
if (wanted.includes(server.name)) wanted.push(plugin.name, tsserver.name);
try {
  for (const step of [prisma, server, plugin, tsserver, assets, web, client]) {
    if (wanted.length === 0 || wanted.includes(step.name)) await runStep(step);
  }
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
