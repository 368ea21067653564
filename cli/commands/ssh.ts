import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { SSH_AGENT_LINK } from '../../server/protocol/instance.ts';
import { dataFolder } from '../home.ts';
import { linkTo } from '../launch.ts';
import { connectOrStart, withServer } from '../server.ts';
import { ATTACHED, type SshOptions } from '../ssh/session.ts';
import { parseNumber } from '../tool-commands.ts';

/** Each ssh connection forwards the agent to a new socket. Terminals and git are given a link that follows it. */
function linkAgent(socket: string): void {
  const link = join(dataFolder(), SSH_AGENT_LINK);
  if (socket === link) return;
  mkdirSync(dataFolder(), { recursive: true, mode: 0o700 });
  symlinkSync(socket, `${link}.${process.pid}`);
  renameSync(`${link}.${process.pid}`, link);
  process.env.SSH_AUTH_SOCK = link;
}

/** The far end of `berth ssh`. It lasts as long as both the connection and the server do. */
function attach(path: string | undefined): Promise<void> {
  if (process.env.SSH_AUTH_SOCK) linkAgent(process.env.SSH_AUTH_SOCK);
  return withServer(async (connection) => {
    console.log(`\n${ATTACHED}${await linkTo(connection, path)}`);
    process.stdin.on('end', () => connection.close()).resume();
    await connection.closed;
    process.stdin.destroy();
  }, connectOrStart);
}

export function addSshCommands(program: Command): void {
  program
    .command('ssh <destination> [path]')
    .description('Open Berth on another machine, through your own ssh')
    .option('--port <number>', "the local port (default: this host's own)", parseNumber)
    .option('--remote-command <command>', 'how to run Berth there', 'berth')
    .option('-F, --config <file>', 'the ssh configuration file')
    .option('-A, --forward-agent', 'forward your ssh agent')
    .option('--no-open', 'only print the link')
    .action(async (destination: string, path: string | undefined, options: SshOptions) => {
      const { stayConnected } = await import('../ssh/stay-connected.ts');
      await stayConnected(destination, path, options);
    });
  program.command('attach [path]', { hidden: true }).action(attach);
}
