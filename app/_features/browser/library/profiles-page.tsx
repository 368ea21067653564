import { DEFAULT_PROFILE, type Profile } from '@protocol/browser/browser.ts';
import { Pencil, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { Button, confirm, IconButton, prompt, Select, SettingsRow, SettingsSection, tryTo } from '@/_ui/index.ts';

async function create(): Promise<void> {
  const name = await prompt({
    title: 'New profile',
    label: 'Name',
    placeholder: 'Admin account',
    confirmLabel: 'Create',
  });
  if (name) await tryTo('create the profile', call('profile_create', { name }));
}

async function rename({ profileId, name: initialValue }: Profile): Promise<void> {
  const name = await prompt({ title: 'Rename profile', label: 'Name', initialValue, confirmLabel: 'Rename' });
  if (name) await tryTo('rename the profile', call('profile_rename', { profileId, name }));
}

async function remove({ profileId, name }: Profile): Promise<void> {
  const question = {
    title: `Delete ${name}?`,
    description: 'Its tabs close, and its cookies, storage and history are deleted.',
  };
  if (await confirm({ ...question, confirmLabel: 'Delete', isDanger: true }))
    await tryTo('delete the profile', call('profile_delete', { profileId }));
}

export default function ProfilesPage(): ReactNode {
  const profiles = useCollection('profiles') ?? [];
  const spaces = useCollection('spaces') ?? [];
  const options = profiles.map(({ profileId, name }) => ({ value: profileId, label: name }));
  return (
    <>
      <SettingsSection
        title="Profiles"
        description="Each has its own cookies, storage, history and site rules."
        actions={
          <Button icon={Plus} onClick={create}>
            New profile
          </Button>
        }
      >
        {profiles.map((profile) => (
          <SettingsRow key={profile.profileId} title={profile.name}>
            <IconButton icon={Pencil} label={`Rename ${profile.name}`} onClick={() => rename(profile)} />
            <IconButton
              icon={Trash2}
              label={`Delete ${profile.name}`}
              disabled={profile.profileId === DEFAULT_PROFILE}
              onClick={() => remove(profile)}
            />
          </SettingsRow>
        ))}
      </SettingsSection>
      {profiles.length > 1 && spaces.length > 0 && (
        <SettingsSection title="Profile of each space" description="New tabs are born in it. Open tabs keep theirs.">
          {spaces.map(({ spaceId, name }) => (
            <SettingsRow key={spaceId} title={name}>
              <Select
                aria-label={`Profile of ${name}`}
                value={profiles.find(({ spaceIds }) => spaceIds.includes(spaceId))?.profileId ?? DEFAULT_PROFILE}
                options={options}
                onChange={(profileId) => tryTo('change the profile', call('profile_use', { profileId, spaceId }))}
              />
            </SettingsRow>
          ))}
        </SettingsSection>
      )}
    </>
  );
}
