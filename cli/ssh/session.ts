/** Starts the line with which the far end gives its sign-in link, among whatever a login shell prints. */
export const ATTACHED = 'berth-attached ';

export interface SshOptions {
  port?: number;
  remoteCommand: string;
  config?: string;
  forwardAgent?: boolean;
  open: boolean;
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The line for the remote shell. A login shell is used, since a plain ssh command lacks most of the user's PATH. */
export function remoteLine(remoteCommand: string, path: string | undefined): string {
  const words = path === undefined ? '' : ` -- ${quoted(path)}`;
  return `exec "$SHELL" -lc ${quoted(`exec ${remoteCommand} attach${words}`)}`;
}
