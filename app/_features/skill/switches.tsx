import { BookOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { call, useQuery } from '@/_client/index.ts';
import { Button, Popover, Switch, tryTo } from '@/_ui/index.ts';
import { type ComposerPlace, onConversationBegun } from '../agent/index.tsx';

/** By project, the skills that are switched off for the conversation that is about to begin. */
const useOffAhead = create<Record<string, string[]>>(() => ({}));

onConversationBegun(async ({ projectId, agentId }) => {
  const off = useOffAhead.getState()[projectId] ?? [];
  if (off.length === 0) return;
  const { skills } = await call('skill_inspect', { projectId });
  for (const { name } of skills) if (off.includes(name)) await call('skill_switch', { agentId, name, on: false });
  useOffAhead.setState({ [projectId]: [] });
});

/** Switches each skill on or off for one conversation. Nothing is shown while there are none. */
export default function Switches({ projectId, agentId }: ComposerPlace): ReactNode {
  const { data, reload } = useQuery('skill_inspect', { projectId, agentId });
  const offAhead = useOffAhead((all) => all[projectId]) ?? [];
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  if (!data?.skills.length) return null;
  const skills = agentId ? data.skills : data.skills.map((each) => ({ ...each, isOn: !offAhead.includes(each.name) }));
  const count = `${skills.filter(({ isOn }) => isOn).length} of ${skills.length}`;
  const turn = (name: string, on: boolean): void => {
    if (agentId) void tryTo('switch the skill', call('skill_switch', { agentId, name, on }).then(reload));
    else useOffAhead.setState({ [projectId]: on ? offAhead.filter((each) => each !== name) : [...offAhead, name] });
  };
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
          {skills.map(({ name, description, isOn }) => (
            <li key={name} className="flex items-center gap-3 px-2 py-1.5">
              <div className="min-w-0 flex-1">
                <div className="truncate font-medium">/{name}</div>
                <div className="line-clamp-2 text-muted text-sm">{description}</div>
              </div>
              <Switch aria-label={name} checked={isOn} onChange={(on) => turn(name, on)} />
            </li>
          ))}
        </ul>
      </Popover>
    </>
  );
}
