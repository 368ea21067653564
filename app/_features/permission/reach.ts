import { ANY_ARGUMENTS, OWN_SITES, WHOLE_PROJECT } from '@protocol/access/needs.ts';
import type { Need } from '@protocol/access/permissions.ts';
import { parentOf } from '@protocol/files/paths.ts';

/** One choice of how much a lasting grant covers. */
export interface Reach {
  label: string;
  grants: Need[];
}

/** What a client needs for a day's work, offered with its first connection. */
export const DAILY_WORK: Need[] = [
  { kind: 'write', target: WHOLE_PROJECT },
  { kind: 'dev-servers', target: '' },
  { kind: 'site-control', target: OWN_SITES },
];

/** A program and its subcommand, as in `npm test` or `npm run build`, when nothing else in the line could run. */
const COMMAND_START = /^([\w./-]+(?: run)?(?: [a-z][\w:-]*)?)(?: [\w ./:=,@+-]*)?$/;

/** The request's own needs first, then wider ones. */
export function reachesOf(needs: Need[]): Reach[] {
  const widen = (label: string, kind: Need['kind'], target: string): Reach => ({
    label,
    grants: [...needs.filter((need) => need.kind !== kind), { kind, target }],
  });
  const paths = needs.filter(({ kind }) => kind === 'write').map(({ target }) => target);
  const folders = [...new Set(paths.map(parentOf))];
  const start = COMMAND_START.exec(needs.find(({ kind }) => kind === 'command')?.target ?? '')?.[1];
  return [
    {
      label: paths.length > 0 ? (paths.length > 1 ? 'Only these files' : 'Only this file') : 'Only exactly this',
      grants: needs,
    },
    ...(folders.length === 1 && folders[0] ? [widen(`Files in ${folders[0]}`, 'write', folders[0])] : []),
    ...(paths.length > 0 ? [widen('All files in the project', 'write', WHOLE_PROJECT)] : []),
    ...(start ? [widen(`${start} with any arguments`, 'command', start + ANY_ARGUMENTS)] : []),
  ];
}
