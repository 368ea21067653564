import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, useCollection, useItem } from '@/_client/index.ts';
import { IconButton, Loading, SettingsForm, SettingsRow, SettingsSection, tryTo } from '@/_ui/index.ts';

export function OwnSites({ projectId }: { projectId: string }): ReactNode {
  const project = useItem('projects', projectId);
  const marked = useCollection('ownSites')?.filter((each) => each.projectId === projectId);
  const unmark = (origin: string): void =>
    void tryTo('remove the site', call('site_mark_own', { projectId, origin, own: false }));
  return (
    <SettingsSection
      title={`Own sites of ${project?.name ?? 'this project'}`}
      description="Agents read these without asking. With control, they may also fill passwords and run scripts there."
    >
      <SettingsRow
        title="Dev servers"
        description="Every server that this project runs in Berth, on whatever port it gets."
      />
      {!marked && <Loading />}
      {marked?.map(({ origin }) => (
        <SettingsRow key={origin} title={origin}>
          <IconButton icon={X} label={`Stop treating ${origin} as the project's own`} onClick={() => unmark(origin)} />
        </SettingsRow>
      ))}
      <SettingsForm
        label="Site to mark as the project's own"
        placeholder="http://app.test:8080"
        confirmLabel="Mark as own"
        onAdd={(origin) => call('site_mark_own', { projectId, origin })}
      />
    </SettingsSection>
  );
}
