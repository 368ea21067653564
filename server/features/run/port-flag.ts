import type { RunConfiguration } from '../../protocol/processes/run.ts';

/** A command line that ends in a dev server which takes `--port`. Most of them ignore the PORT variable. */
const ENDS_IN_SERVER =
  /(?:^|&& *)(?:(?:npx|cross-env|\w+=\S*) +)*(?:vite(?! +(?:build|optimize))|astro +(?:dev|preview)|next(?: +dev| +start| *$)|remix +vite:dev|react-router +dev|ng +serve)(?: [^&|;<>#\n]*)?$/;

/** The command, told to listen on `port` if it is a dev server that needs telling. */
export function withPort(
  { command, script }: Pick<RunConfiguration, 'command' | 'script'>,
  port: string | undefined,
): string {
  if (!port || !/^\d+$/.test(port) || !ENDS_IN_SERVER.test((script ?? command).slice(0, 2000))) return command;
  // npm alone takes a script's arguments only after `--`.
  return `${command}${script && command.startsWith('npm ') ? ' --' : ''} --port ${port}`;
}
