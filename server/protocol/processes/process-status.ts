import type { ProcessInfo } from './process.ts';

export function isAlive({ status }: Pick<ProcessInfo, 'status'>): boolean {
  return status === 'running' || status === 'stopping';
}

export const DEV_SERVERS = { kind: 'dev-servers', target: '' } as const;

/** One line for a model or a terminal. */
export function describeProcess({ processId, name, status, url, exitCode }: ProcessInfo): string {
  return `${processId} ${name}: ${status}${exitCode === undefined ? '' : `, exit code ${exitCode}`}${url ? ` at ${url}` : ''}`;
}
