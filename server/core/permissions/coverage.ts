import { ANY_ARGUMENTS, isGrantable } from '../../protocol/access/needs.ts';
import type { Need } from '../../protocol/access/permissions.ts';
import { isUnder } from '../../protocol/files/paths.ts';

/** Words, quotes and the punctuation of flags and paths: nothing with which a shell chains, redirects or expands. */
const PLAIN_ARGUMENTS = /^[\p{L}\p{N} _\-./:=,@+'"]*$/u;

function coversCommand(granted: string, command: string): boolean {
  if (granted === command) return true;
  if (!granted.endsWith(ANY_ARGUMENTS)) return false;
  const start = granted.slice(0, -ANY_ARGUMENTS.length);
  return `${command} `.startsWith(`${start} `) && PLAIN_ARGUMENTS.test(command.slice(start.length));
}

/** Whether holding `grant` is leave enough for `need`. */
export function covers(grant: Need, need: Need): boolean {
  if (grant.kind === 'site-control' && need.kind === 'site-read') return grant.target === need.target;
  if (grant.kind !== need.kind || !isGrantable(need)) return false;
  switch (need.kind) {
    case 'write':
    case 'secret':
      return isUnder(need.target, grant.target);
    case 'command':
      return coversCommand(grant.target, need.target);
    case 'dev-servers':
      return true;
    default:
      return grant.target === need.target;
  }
}
