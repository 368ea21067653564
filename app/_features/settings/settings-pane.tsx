import type { SettingEntry } from '@protocol/settings.ts';
import { SearchX, Settings2 } from 'lucide-react';
import { Fragment, type ReactNode, useEffect, useState } from 'react';
import { useCollection } from '@/_client/index.ts';
import { contributions, type Page, type PaneProps, updatePane } from '@/_shell/index.ts';
import {
  Boundary,
  Button,
  capitalize,
  EmptyState,
  kindOf,
  ListRow,
  Loading,
  SearchInput,
  SectionHeader,
  SettingsRow,
  SettingsSection,
} from '@/_ui/index.ts';
import { matches } from './search.ts';
import { SettingRow } from './setting-row.tsx';
import { findCommands, ShortcutRow } from './shortcut-row.tsx';

type FilledPage = Page & { entries: SettingEntry[] };

/** The headings in the list of pages, by the `order` at which each begins. */
const GROUPS = [
  { from: 0, title: 'Workbench' },
  { from: 50, title: 'Models and agents' },
  { from: 60, title: 'Access' },
];
const USUAL_ORDER = 49;

function groupOf({ order = USUAL_ORDER }: Page): string | undefined {
  return GROUPS.findLast(({ from }) => order >= from)?.title;
}

/** The features' pages, and a plain one for each section of settings that has none. */
function pagesOf(entries: SettingEntry[]): FilledPage[] {
  const sectionOf = ({ key }: SettingEntry): string => key.slice(0, key.indexOf('.'));
  const given = contributions('settingsPages');
  const plain = [...new Set(entries.map(sectionOf))]
    .filter((id) => !given.some((page) => page.id === id))
    .map((id): Page => ({ id, title: capitalize(id), icon: Settings2 }));
  return [...given, ...plain]
    .sort((first, second) => (first.order ?? USUAL_ORDER) - (second.order ?? USUAL_ORDER))
    .map((page) => ({
      ...page,
      // A setting that is too intricate for one control is drawn by its page's component.
      entries: entries.filter((entry) => sectionOf(entry) === page.id && kindOf(entry.schema) !== 'json'),
    }));
}

function PageContent({ page: { title, entries, component: Content } }: { page: FilledPage }): ReactNode {
  return (
    <>
      <h2 className="mb-5 font-semibold text-xl">{title}</h2>
      {entries.length > 0 && (
        <div className="mb-8 divide-y rounded-lg border">
          {entries.map((entry) => (
            <SettingRow key={entry.key} entry={entry} />
          ))}
        </div>
      )}
      <Boundary>{Content && <Content />}</Boundary>
    </>
  );
}

function Results({
  pages,
  query,
  onOpen,
}: {
  pages: FilledPage[];
  query: string;
  onOpen(id: string): void;
}): ReactNode {
  const commands = findCommands(query);
  const found = pages
    .map((page) => ({
      ...page,
      entries: page.entries.filter(({ key, title, description, schema }) =>
        matches(query, page.title, key, title, description, schema.enum?.join(' ')),
      ),
      isNamed: !!page.component && matches(query, page.title, page.keywords),
    }))
    .filter(({ entries, isNamed }) => entries.length > 0 || isNamed);
  if (found.length + commands.length === 0) {
    return <EmptyState icon={SearchX} title="No settings found" description={`Nothing matches “${query}”.`} />;
  }
  return (
    <>
      {found.map(({ id, title, entries, isNamed }) => (
        <SettingsSection key={id} title={title}>
          {entries.map((entry) => (
            <SettingRow key={entry.key} entry={entry} />
          ))}
          {isNamed && (
            <SettingsRow title={`Everything under ${title}`}>
              <Button aria-label={`Open ${title}`} onClick={() => onOpen(id)}>
                Open
              </Button>
            </SettingsRow>
          )}
        </SettingsSection>
      ))}
      {commands.length > 0 && (
        <SettingsSection title="Commands">
          {commands.map((command) => (
            <ShortcutRow key={command.id} command={command} />
          ))}
        </SettingsSection>
      )}
    </>
  );
}

/** Keeps the current page's row in view, also when the pane's width turns the list from a column into a strip. */
function keepInView(row: HTMLElement | null): (() => void) | undefined {
  if (!row?.parentElement) return undefined;
  const observer = new ResizeObserver(() => row.scrollIntoView({ block: 'nearest', inline: 'nearest' }));
  observer.observe(row.parentElement);
  return () => observer.disconnect();
}

export default function SettingsPane({ pane: { paneId, params }, reveal }: PaneProps): ReactNode {
  const entries = useCollection('settings');
  const [query, setQuery] = useState('');
  const [pageId, setPageId] = useState(params.page);
  useEffect(() => {
    if (reveal?.page) setPageId(reveal.page);
    setQuery(typeof reveal?.query === 'string' ? reveal.query : '');
  }, [reveal]);
  if (!entries) return <Loading />;

  const pages = pagesOf(entries);
  const shown = query.trim() ? undefined : (pages.find(({ id }) => id === pageId) ?? pages[0]);
  const open = (page: string): void => {
    setQuery('');
    setPageId(page);
    void updatePane(paneId, { params: { page } });
  };
  return (
    <div className="@container size-full">
      <div className="flex size-full @max-xl:flex-col">
        <div className="flex @xl:w-48 shrink-0 flex-col @xl:border-r @max-xl:border-b">
          <SearchInput
            data-autofocus
            label="Search settings"
            value={query}
            onChange={setQuery}
            className="m-2 @xl:mb-1 shrink-0"
          />
          <nav aria-label="Settings pages" className="flex @xl:flex-col overflow-auto px-1 pb-2">
            {GROUPS.map(({ title: group }) => (
              <Fragment key={group}>
                <SectionHeader title={group} className="@max-xl:hidden" />
                {pages
                  .filter((page) => groupOf(page) === group)
                  .map(({ id, title, icon: Glyph }) => (
                    <ListRow
                      key={id}
                      icon={<Glyph className="size-3.5 text-muted" />}
                      isSelected={id === shown?.id}
                      ref={id === shown?.id ? keepInView : undefined}
                      onClick={() => open(id)}
                    >
                      {title}
                    </ListRow>
                  ))}
              </Fragment>
            ))}
          </nav>
        </div>
        <div key={shown?.id} className="min-h-0 min-w-0 flex-1 overflow-y-auto">
          <div className="mx-auto max-w-190 @3xl:px-8 px-4 pt-6">
            {shown ? <PageContent page={shown} /> : <Results pages={pages} query={query.trim()} onOpen={open} />}
          </div>
        </div>
      </div>
    </div>
  );
}
