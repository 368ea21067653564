import type { Need, PermissionRequest } from './permissions.ts';

/** The target that stands for all of a project's own sites, on whatever port they get. */
export const OWN_SITES = '@own';
/** The target that stands for every path of a project. */
export const WHOLE_PROJECT = '.';
/** A command grant that ends so covers the same words followed by plain arguments. */
export const ANY_ARGUMENTS = ' *';

/** Each purchase or deletion, each use of a tool that Berth cannot judge, and each new client is a question of its own. */
export function isGrantable({ kind }: Need): boolean {
  return kind !== 'site-action' && kind !== 'own-tool' && kind !== 'connect';
}

/** A need or grant in plain words, to follow "wants to" or "may". */
export function describeNeed({ kind, target }: Need): string {
  const site = target === OWN_SITES ? "the project's own sites" : target;
  switch (kind) {
    case 'write':
      return target === WHOLE_PROJECT ? 'change files in the project' : `change ${target}`;
    case 'secret':
      return `open the secret file ${target}`;
    case 'command':
      return `run ${target}`;
    case 'dev-servers':
      return "start and stop the project's dev servers";
    case 'terminal':
      return 'use one of your terminals';
    case 'site-read':
      return `read pages on ${site}`;
    case 'site-control':
      return `click and type on ${site}`;
    case 'site-script':
      return `run scripts on ${site}`;
    case 'site-action':
      return `take a consequential action on ${site}`;
    case 'network':
      return `send requests to ${site}`;
    case 'tool':
      return `use ${target}`;
    case 'own-tool':
      return `use a tool of its own: ${target}`;
    case 'connect':
      return 'connect to this project';
  }
}

/** All that a request's card shows, as text. */
export function describeRequest({ caller, needs, preview }: PermissionRequest): string {
  const wish = `${caller.name} wants to ${needs.map(describeNeed).join(' and ')}`;
  return [wish, preview.summary, preview.diff, preview.code].filter(Boolean).join('\n');
}
