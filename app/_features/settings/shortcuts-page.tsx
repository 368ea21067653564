import { SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { EmptyState, SearchInput, SettingsSection } from '@/_ui/index.ts';
import { findCommands, ShortcutRow } from './shortcut-row.tsx';

export default function ShortcutsPage(): ReactNode {
  const [query, setQuery] = useState('');
  const commands = findCommands(query);
  const categories = [...new Set(commands.map(({ category = 'General' }) => category))].sort();
  return (
    <>
      <SearchInput
        label="Filter commands"
        placeholder="Filter by command or by keys"
        value={query}
        onChange={setQuery}
        className="mb-6"
      />
      {categories.map((title) => (
        <SettingsSection key={title} title={title}>
          {commands.map(
            (command) =>
              (command.category ?? 'General') === title && <ShortcutRow key={command.id} command={command} isBrief />,
          )}
        </SettingsSection>
      ))}
      {commands.length === 0 && <EmptyState icon={SearchX} title="No commands found" />}
    </>
  );
}
