import * as z from 'zod';
import type { Core } from '../../core/index.ts';
import { shortcutProblem } from '../../protocol/workbench/shortcuts.ts';

const Shortcut = z
  .string()
  .max(60)
  .superRefine((keys, context) => {
    const message = shortcutProblem(keys);
    if (message) context.addIssue({ code: 'custom', message });
  });

/** The settings of the workbench's frame. Only the page reads them. */
export function defineWorkbenchSettings({ settings }: Core): void {
  settings.define('workbench.theme', {
    title: 'Theme',
    description: 'The colours of the workbench, the editor and the terminal.',
    schema: z.enum(['system', 'light', 'dark']),
    default: 'system',
  });
  settings.define('workbench.confirmClose', {
    title: 'Ask before closing the page',
    description: '“Keyboard” asks only when a shortcut closes it, such as Ctrl+W meant for a terminal.',
    schema: z.enum(['keyboard', 'always', 'never']),
    default: 'keyboard',
  });
  settings.define('keyboard.shortcuts', {
    title: 'Shortcuts',
    description: 'Keys by command. A list replaces that command’s defaults, and an empty one unbinds it.',
    schema: z.record(z.string().max(200), z.array(Shortcut).max(8)),
    default: {},
  });
}
