import { BookOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useQuery } from '@/_client/index.ts';
import { Button, Popover, Switch, tryTo } from '@/_ui/index.ts';
import type { ComposerPlace } from '../agent/index.tsx';

/** Switches each skill on or off for one conversation. Nothing is shown while there are none. */
export default function Switches({ projectId, agentId }: ComposerPlace): ReactNode {
  const { data, reload } = useQuery('skill_inspect', agentId ? { projectId, agentId } : null);
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  if (!agentId || !data?.skills.length) return null;
  const count = `${data.skills.filter(({ isOn }) => isOn).length} of ${data.skills.length}`;
  return (
    <>
      <Button
        variant="ghost"
        size="sm"
        icon={BookOpen}
        aria-label={`Skills: ${count} on`}
        aria-haspopup="dialog"
        data-tip="Skills"
        className="gap-1! px-1.5! font-normal! tabular-nums"
        onClick={({ currentTarget }) => {
          setAnchor(anchor ? null : currentTarget);
          reload();
        }}
      >
        {count}
      </Button>
      <Popover label="Skills in this conversation" anchor={anchor} side="top" onClose={() => setAnchor(null)}>
        <ul className="max-h-80 w-80 max-w-full overflow-auto">
          {data.skills.map(({ name, description, isOn }) => (
            <li key={name} className="flex items-center gap-3 px-2 py-1.5">
              <div className="min-w-0 flex-1">
                <div className="truncate font-medium">/{name}</div>
                <div className="line-clamp-2 text-muted text-sm">{description}</div>
              </div>
              <Switch
                aria-label={name}
                checked={isOn}
                onChange={(on) => tryTo('switch the skill', call('skill_switch', { agentId, name, on }).then(reload))}
              />
            </li>
          ))}
        </ul>
      </Popover>
    </>
  );
}
