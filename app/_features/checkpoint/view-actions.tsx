import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton } from '@/_shell/index.ts';

export default function ViewActions(): ReactNode {
  return <CommandButton command="checkpoint.create" icon={Plus} label="Take a checkpoint" />;
}
