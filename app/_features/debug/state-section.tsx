import { RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useQuery } from '@/_client/index.ts';
import { EmptyState, IconButton, ListRow, SectionHeader } from '@/_ui/index.ts';
import { JsonView } from './json-view.tsx';
import { QueryView } from './query-view.tsx';

export default function StateSection(): ReactNode {
  const [name, setName] = useState('spaces');
  const state = useQuery('app_state', { name });
  return (
    <QueryView query={state}>
      {({ counts, items }) => (
        <div className="flex min-h-0 flex-1">
          <div className="w-60 max-w-2/5 shrink-0 overflow-y-auto border-r py-1">
            <SectionHeader title="Collections">
              <IconButton icon={RefreshCw} label="Refresh" onClick={state.reload} />
            </SectionHeader>
            {Object.keys(counts)
              .sort()
              .map((each) => (
                <ListRow
                  key={each}
                  isSelected={each === name}
                  trailing={String(counts[each])}
                  onClick={() => setName(each)}
                >
                  {each}
                </ListRow>
              ))}
          </div>
          {items.length > 0 ? (
            <JsonView label="Items" value={items} className="flex-1" />
          ) : (
            <EmptyState title="No items" />
          )}
        </div>
      )}
    </QueryView>
  );
}
