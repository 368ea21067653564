import type { ComponentProps, ReactNode } from 'react';
import { IconButton } from '@/_ui/index.ts';
import { runCommand, useShortcut } from './state/commands.ts';

/** An icon button that runs a command, and shows its shortcut in the tooltip. */
export function CommandButton({
  command,
  ...rest
}: ComponentProps<typeof IconButton> & { command: string }): ReactNode {
  return <IconButton keys={useShortcut(command)} onClick={() => runCommand(command)} {...rest} />;
}
