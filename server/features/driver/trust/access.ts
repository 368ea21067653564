import type { Site, Subject, ToolContext } from '../../../core/index.ts';
import type { NeedKind, Preview } from '../../../protocol/access/permissions.ts';
import type { Tab } from '../../../protocol/browser/browser.ts';
import { type Capability, type Delegate, isDelegate } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Sites } from './sites.ts';

export const READ: readonly Capability[] = ['read'];
export const CONTROL: readonly Capability[] = ['control-browser'];

export function outOfBounds(): ToolError {
  const what = "a local file, a page of the browser's own or Berth itself";
  return new ToolError('PERMISSION_DENIED', `This tab shows ${what}, which agents cannot use. Open another tab.`);
}

/** A need that asks even in `auto`, except on the project's own sites. */
export function beyondControl(kind: NeedKind, site: Site, preview: Preview): Subject {
  return { site, needs: [{ kind, target: site.origin }], preview: () => preview };
}

/** What one caller may see and do on each origin in one tab. For the owner, that is everything. */
export class Access {
  readonly delegate: Delegate | undefined;

  constructor(
    private readonly sites: Sites,
    private readonly tab: Tab,
    private readonly context: ToolContext,
  ) {
    this.delegate = isDelegate(context.caller) ? context.caller : undefined;
  }

  private siteOf(url: string): Site | undefined {
    return this.delegate && this.sites.known(this.delegate.projectId, url, this.tab.profileId);
  }

  /** A dev server may serve any file of the project, so an address that names a secret one needs that file's grant. */
  private withSecretFiles(subject: Subject, url: string): Subject {
    const files = this.sites.recentSecretFilesAt(this.delegate?.projectId ?? null, url);
    return {
      ...subject,
      needs: [...(subject.needs ?? []), ...files.map((target) => ({ kind: 'secret' as const, target }))],
    };
  }

  mayRead(url: string): boolean {
    const site = this.siteOf(url);
    return !site || (!this.sites.isOutOfBounds(url) && this.context.allows(this.withSecretFiles({ site }, url), READ));
  }

  isBarred(url: string): boolean {
    return this.siteOf(url)?.rule === 'none';
  }

  isOwn(url: string): boolean {
    return this.siteOf(url)?.own ?? false;
  }

  /** Whether passwords, codes and cards there are kept from this caller. */
  protectsSecrets(url: string): boolean {
    return this.siteOf(url)?.own === false;
  }

  /** Asks if need be. Resolves to whether it had to. */
  async authorize(
    url: string,
    capabilities: readonly Capability[],
    subjectOf: (site: Site) => Subject = (site) => ({ site }),
  ): Promise<boolean> {
    const site = this.siteOf(url);
    if (!site || !this.delegate) return false;
    if (this.sites.isOutOfBounds(url)) throw outOfBounds();
    if (this.context.allows(this.withSecretFiles(subjectOf(site), url), capabilities)) return false;
    const current = await this.sites.current(this.delegate.projectId, url, this.tab.profileId);
    await this.context.authorize(this.withSecretFiles(subjectOf(current), url), capabilities);
    return true;
  }
}
