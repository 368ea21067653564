import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, useSetting } from '@/_client/index.ts';
import { askForModel } from '@/_features/model/index.ts';
import { runCommand } from '@/_shell/index.ts';
import { IconButton, Menu, type MenuEntry, tryTo } from '@/_ui/index.ts';

export const MODEL_SETTING = 'knowledge.embeddingModel';

export function chooseModel(): Promise<unknown> {
  return tryTo('set the embedding model', async () => {
    const value = await askForModel([{ value: '', label: 'None', detail: 'Search by words alone', group: 'No model' }]);
    if (value !== undefined) await call('settings_set', { key: MODEL_SETTING, value });
  });
}

export default function ViewActions(): ReactNode {
  const model = useSetting<string>(MODEL_SETTING);
  const entries: MenuEntry[] = [
    { label: `${model ? 'Change the' : 'Choose an'} embedding model…`, run: chooseModel },
    { label: 'Show memory', run: () => runCommand('memory.open') },
    { label: 'Rebuild the index', run: () => runCommand('knowledge.rebuild') },
  ];
  return (
    <Menu items={entries}>
      <IconButton icon={Ellipsis} label="More knowledge actions" />
    </Menu>
  );
}
