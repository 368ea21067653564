import { Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useQuery } from '@/_client/index.ts';
import { EmptyState, formatCount, ListRow, SearchInput } from '@/_ui/index.ts';
import { QueryView } from './query-view.tsx';
import { ToolRunner } from './tool-runner.tsx';

export default function ToolsSection(): ReactNode {
  const catalogue = useQuery('app_tools', {});
  const [filter, setFilter] = useState('');
  const [chosen, setChosen] = useState<string>();
  return (
    <QueryView query={catalogue}>
      {({ tools }) => {
        const names = tools
          .map(({ name }) => name)
          .filter((name) => name.includes(filter.trim().toLowerCase().replaceAll(' ', '_')))
          .sort();
        const tool = tools.find(({ name }) => name === chosen);
        return (
          <div className="flex min-h-0 flex-1">
            <div className="flex w-60 max-w-2/5 shrink-0 flex-col border-r">
              <SearchInput
                data-autofocus
                label="Filter tools"
                placeholder={`Filter ${formatCount(tools.length, 'tool')}`}
                value={filter}
                onChange={setFilter}
                onKeyDown={({ key }) => key === 'Enter' && setChosen(names[0])}
                className="m-2 shrink-0"
              />
              <div className="overflow-y-auto pb-2 font-mono text-sm">
                {names.map((name) => (
                  <ListRow key={name} isSelected={name === chosen} onClick={() => setChosen(name)}>
                    {name}
                  </ListRow>
                ))}
              </div>
              {names.length === 0 && <p className="p-3 text-muted">No tool matches.</p>}
            </div>
            {tool ? (
              <ToolRunner key={tool.name} tool={tool} />
            ) : (
              <EmptyState
                icon={Wrench}
                title="Choose a tool"
                description="Everything that the workbench, the CLI and agents do is one of these. Here they run with your authority."
              />
            )}
          </div>
        );
      }}
    </QueryView>
  );
}
