import { rm } from 'node:fs/promises';
import { Collection, type Core, newId } from '../../../core/index.ts';
import { DEFAULT_PROFILE, type Profile } from '../../../protocol/browser/browser.ts';
import { ToolError } from '../../../protocol/result.ts';

const MAX_PROFILES = 50;

/** Each profile has its own cookies, storage, history and site settings. */
export class Profiles {
  readonly all = new Collection<Profile>();

  constructor(private readonly core: Core) {}

  async load(): Promise<void> {
    const { db } = this.core;
    const [profiles, spaces] = await Promise.all([db.browserProfile.findMany(), db.browserSpace.findMany()]);
    for (const profile of [{ profileId: DEFAULT_PROFILE, name: 'Default' }, ...profiles]) {
      const spaceIds = spaces.filter((each) => each.profileId === profile.profileId).map((each) => each.spaceId);
      this.all.set(profile.profileId, { ...profile, spaceIds });
    }
  }

  get(profileId: string): Profile {
    const profile = this.all.get(profileId);
    if (!profile)
      throw new ToolError('NOT_FOUND', `There is no profile ${profileId}. \`berth profile list\` shows them.`);
    return profile;
  }

  /** The profile that a space's new tabs are born in. */
  ofSpace(spaceId: string): string {
    return this.all.values().find(({ spaceIds }) => spaceIds.includes(spaceId))?.profileId ?? DEFAULT_PROFILE;
  }

  async create(name: string): Promise<Profile> {
    if (this.all.values().length >= MAX_PROFILES)
      throw new ToolError('LIMIT_EXCEEDED', `There are ${MAX_PROFILES} profiles already. Delete one first.`);
    return this.name(newId('profile'), name);
  }

  async name(profileId: string, name: string): Promise<Profile> {
    if (this.all.values().some((each) => each.name === name && each.profileId !== profileId))
      throw new ToolError('CONFLICT', `A profile is already named "${name}". Choose another name.`);
    await this.core.db.browserProfile.upsert({ where: { profileId }, create: { profileId, name }, update: { name } });
    await this.load();
    return this.get(profileId);
  }

  async assign(spaceId: string, profileId: string): Promise<void> {
    this.get(profileId);
    await this.core.db.browserSpace.upsert({
      where: { spaceId },
      create: { spaceId, profileId },
      update: { profileId },
    });
    await this.load();
  }

  /** Its Chromium must have stopped. */
  async erase(profileId: string): Promise<void> {
    const { db, paths } = this.core;
    const mine = { where: { profileId } };
    await db.$transaction([
      db.browserProfile.deleteMany(mine),
      db.browserSpace.deleteMany(mine),
      db.browserVisit.deleteMany(mine),
      db.browserSite.deleteMany(mine),
    ]);
    this.all.delete(profileId);
    await rm(paths.folder('profiles', profileId), { recursive: true, force: true, maxRetries: 5 });
  }
}
