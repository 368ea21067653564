import { LRUCache } from 'lru-cache';
import { Collection, type Core, type Site } from '../../../core/index.ts';
import { SiteRule } from '../../../protocol/access/permissions.ts';
import { BLANK_URL, DEFAULT_PROFILE } from '../../../protocol/browser/browser.ts';
import type { OwnSite, SiteAccess } from '../../../protocol/browser/driver.ts';
import { ToolError } from '../../../protocol/result.ts';
import { isLocalHost, toUrl } from '../../browser/index.ts';
import type { Processes } from '../../process/index.ts';
import type { Projects } from '../../project/index.ts';
import { secretFilesAt } from './served-secrets.ts';

export function isWeb(url: string): boolean {
  return /^(blob:)?https?:\/\//.test(url);
}

/** The origin of an address as a person types it. */
export function toOrigin(typed: string): string {
  const url = toUrl(typed);
  if (isWeb(url)) return new URL(url).origin;
  throw new ToolError('VALIDATION_ERROR', 'Give an http or https origin, such as https://staging.example.com.');
}

/** What the user has said of each origin, and which origins are a project's own. */
export class Sites {
  readonly rules = new Collection<SiteAccess>();
  readonly marked = new Collection<OwnSite>();
  private readonly recent = new LRUCache<string, string[]>({ max: 100, ttl: 1000 });

  constructor(
    private readonly core: Core,
    private readonly processes: Processes,
    private readonly projects: Projects,
  ) {}

  get berthPort(): string {
    return new URL(this.core.endpoints.url).port || '80';
  }

  async load(): Promise<void> {
    const { db } = this.core;
    const [rules, marked] = await Promise.all([db.siteAccess.findMany(), db.ownSite.findMany()]);
    for (const row of rules)
      this.rules.set(`${row.profileId} ${row.origin}`, { ...row, rule: SiteRule.parse(row.rule) });
    for (const row of marked) this.marked.set(`${row.projectId} ${row.origin}`, row);
  }

  async setRule(profileId: string, origin: string, rule: SiteRule | undefined): Promise<void> {
    const { siteAccess } = this.core.db;
    const key = { profileId, origin };
    if (rule) {
      await siteAccess.upsert({ where: { profileId_origin: key }, create: { ...key, rule }, update: { rule } });
      this.rules.set(`${profileId} ${origin}`, { ...key, rule });
    } else {
      await siteAccess.deleteMany({ where: key });
      this.rules.delete(`${profileId} ${origin}`);
    }
  }

  async markOwn(projectId: string, origin: string, own: boolean): Promise<void> {
    const { ownSite } = this.core.db;
    const key = { projectId, origin };
    if (own) {
      await ownSite.upsert({ where: { projectId_origin: key }, create: key, update: {} });
      this.marked.set(`${projectId} ${origin}`, key);
    } else {
      await ownSite.deleteMany({ where: key });
      this.marked.delete(`${projectId} ${origin}`);
    }
  }

  /** The site of an address, by the ports that the project's servers were last seen on. */
  known(projectId: string, url: string, profileId: string = DEFAULT_PROFILE): Site {
    if (!isWeb(url)) return { origin: url.startsWith('data:') ? 'data:' : BLANK_URL, own: false };
    const { origin } = new URL(url);
    const own =
      this.marked.get(`${projectId} ${origin}`) !== undefined || this.processes.isOwnOrigin(projectId, origin);
    // A final dot names the same host.
    const ruled = origin.replace(/\.(?=(:\d+)?$)/, '');
    return {
      origin,
      own,
      rule: (this.rules.get(`${profileId} ${origin}`) ?? this.rules.get(`${profileId} ${ruled}`))?.rule,
    };
  }

  /** Like `known`, after looking for a server that has only just begun to listen. */
  async current(projectId: string, url: string, profileId?: string): Promise<Site> {
    const site = this.known(projectId, url, profileId);
    if (site.own || !URL.parse(site.origin)?.port) return site;
    await this.processes.refreshPorts();
    return this.known(projectId, url, profileId);
  }

  /** The secret files that an address may give out. A dev server answers to many names, so any that could be one counts. */
  secretFilesAt(projectId: string | null, address: string): string[] {
    const url = /^https?:/.test(address) ? URL.parse(address) : null;
    if (!url || !(url.port || isLocalHost(url.hostname) || this.known(projectId ?? '', address).own)) return [];
    return secretFilesAt(url, this.projects.all.get(projectId ?? '')?.path);
  }

  /** For the checks that every action repeats on its page's address, which need not look at the disk each time. */
  recentSecretFilesAt(projectId: string | null, address: string): string[] {
    const key = `${projectId} ${address}`;
    const known = this.recent.get(key);
    if (known) return known;
    const files = this.secretFilesAt(projectId, address);
    this.recent.set(key, files);
    return files;
  }

  /** Any host name can be made to resolve to this machine, so Berth's port is out of bounds on all of them. */
  isBerth(url: string): boolean {
    const target = URL.parse(url.replace(/^blob:/, ''));
    return (
      target !== null && isWeb(url) && (target.port || (target.protocol === 'http:' ? '80' : '443')) === this.berthPort
    );
  }

  /** Whether a tab that shows this address is closed to delegates, whatever their grants. */
  isOutOfBounds(url: string): boolean {
    return this.isBerth(url) || !(isWeb(url) || /^(about:(blank|srcdoc)([?#]|$)|data:|blob:null\/)/.test(url));
  }

  /** Refuses an address to which a delegate may never send a tab. */
  checkDestination(url: string): void {
    if (url === BLANK_URL || (/^https?:/.test(url) && !this.isBerth(url))) return;
    const what = this.isBerth(url) ? "Berth's own port" : `${URL.parse(url)?.protocol} addresses`;
    throw new ToolError(
      'PERMISSION_DENIED',
      `Agents cannot open ${what}. Use an http or https address of a site or dev server.`,
    );
  }
}
