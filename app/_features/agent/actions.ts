import type { Conversation } from '@protocol/agents/agents.ts';
import { Download, FoldVertical, Pencil, Trash2 } from 'lucide-react';
import { call } from '@/_client/index.ts';
import { confirm, type MenuEntry, prompt, saveFile, toast } from '@/_ui/index.ts';

const EXPORTS = [
  { label: 'Markdown', format: 'markdown', ending: 'md' },
  { label: 'JSON', format: 'json', ending: 'json' },
  { label: 'Diagnostics, without any text', format: 'diagnostics', ending: 'diagnostics.json' },
] as const;

export async function compact(agentId: string): Promise<void> {
  if (!(await call('agent_compact', { agentId })).compacted) toast('There is nothing to compact yet');
}

export function conversationMenu({ agentId, title, acp, isRunning }: Conversation): MenuEntry[] {
  const rename = async (): Promise<void> => {
    const next = await prompt({
      title: 'Rename conversation',
      label: 'Title',
      initialValue: title,
      confirmLabel: 'Rename',
    });
    if (next) await call('agent_update', { agentId, title: next });
  };
  const remove = async (): Promise<void> => {
    const description =
      'Its transcript is deleted for good, and its turns can no longer be undone. Your files stay as they are.';
    if (await confirm({ title: `Delete “${title}”?`, description, confirmLabel: 'Delete', isDanger: true }))
      await call('agent_delete', { agentId });
  };
  return [
    { label: 'Rename…', icon: Pencil, run: rename },
    !acp && { label: 'Compact', icon: FoldVertical, disabled: isRunning, run: () => compact(agentId) },
    {
      label: 'Export',
      icon: Download,
      items: EXPORTS.map(({ label, format, ending }) => ({
        label,
        run: async () => saveFile(`${agentId}.${ending}`, (await call('agent_export', { agentId, format })).text),
      })),
    },
    'separator',
    { label: 'Delete…', icon: Trash2, isDanger: true, run: remove },
  ];
}
