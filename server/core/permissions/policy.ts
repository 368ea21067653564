import { describeNeed, OWN_SITES } from '../../protocol/access/needs.ts';
import type { Need, NeedKind, Preview, SiteRule } from '../../protocol/access/permissions.ts';
import type { Capability, Delegate, Mode } from '../../protocol/caller.ts';
import { covers } from './coverage.ts';
import { isInGitFolder, isSecretPath } from './secrets.ts';

export interface Site {
  origin: string;
  /** One of the project's dev servers, or an origin that the user marked as the project's own. */
  own: boolean;
  rule?: SiteRule | undefined;
}

/** What a call acts on. */
export interface Subject {
  /** The default is the call's `projectId` argument. */
  projectId?: string | undefined;
  /** Relative to the project and resolved through links. */
  paths?: readonly string[] | undefined;
  command?: string | undefined;
  site?: Site | undefined;
  /** Needs that the capabilities do not imply, such as reading the user's terminal. */
  needs?: readonly Need[] | undefined;
  /** The model composed what is sent to the site, so `auto` asks before it is sent too. */
  mayCarryText?: boolean | undefined;
  /** The call only gives up something that this caller holds, such as its claim on a tab. */
  releasesOwn?: boolean | undefined;
  /** The call has nothing to do. Its handler authorizes whatever it finds to do after all. */
  isIdle?: boolean | undefined;
  /** Called only when the user is asked. */
  preview?: (() => Preview | Promise<Preview>) | undefined;
}

export type Verdict = { refusal: string } | { missing: Need[] };

/** The capability that each need gives leave for. */
const CAPABILITY_OF: Record<NeedKind, Capability> = {
  write: 'write-files',
  secret: 'read',
  command: 'run-process',
  'dev-servers': 'run-process',
  terminal: 'read',
  'site-read': 'read',
  'site-control': 'control-browser',
  'site-script': 'control-browser',
  'site-action': 'control-browser',
  network: 'network',
  tool: 'destructive',
  'own-tool': 'run-process',
  connect: 'owner',
};
const ASKED_IN_AUTO = new Set<NeedKind>(['secret', 'terminal', 'site-script', 'site-action', 'connect']);

function needsOf(toolName: string, capabilities: readonly Capability[], subject: Subject): Need[] {
  const { paths = [], command, site } = subject;
  const has = (capability: Capability): boolean => capabilities.includes(capability);
  // On the project's own sites, scripts and consequential actions are ordinary control.
  const needs: Need[] = (subject.needs ?? []).map((need) =>
    site?.own && CAPABILITY_OF[need.kind] === 'control-browser' ? { kind: 'site-control', target: OWN_SITES } : need,
  );
  for (const target of paths) {
    if (isSecretPath(target)) needs.push({ kind: 'secret', target });
    if (has('write-files')) needs.push({ kind: 'write', target });
  }
  if (command !== undefined && has('run-process')) needs.push({ kind: 'command', target: command });
  if (site) {
    const target = site.own ? OWN_SITES : site.origin;
    needs.push({ kind: has('control-browser') ? 'site-control' : 'site-read', target });
    if (has('network')) needs.push({ kind: 'network', target });
  }
  // An effect that the subject does not narrow down needs leave for the tool as a whole.
  const isNamed = (capability: Capability): boolean => needs.some(({ kind }) => CAPABILITY_OF[kind] === capability);
  if (capabilities.some((each) => each !== 'read' && !isNamed(each))) needs.push({ kind: 'tool', target: toolName });
  return [...new Map(needs.map((need) => [`${need.kind} ${need.target}`, need])).values()];
}

function runsUnasked({ kind }: Need, mode: Mode, site: Site | undefined): boolean {
  if (kind === 'site-read' && (site?.rule ? site.rule !== 'ask' : site?.own)) return true;
  if (site?.rule && (kind === 'site-read' || kind === 'site-control')) return site.rule === 'control';
  return mode === 'auto' && !ASKED_IN_AUTO.has(kind);
}

function refusalOf(need: Need, mode: Mode, site: Site | undefined): string | undefined {
  const hasEffect = CAPABILITY_OF[need.kind] !== 'read';
  if (need.kind === 'write' && isInGitFolder(need.target)) {
    return `${need.target} is inside .git, where agents never write. Use the git tools.`;
  }
  if (hasEffect && mode === 'readOnly') {
    return `You are in read-only mode and may not ${describeNeed(need)}. The user can change the mode.`;
  }
  if (site?.rule === 'none' || (site?.rule === 'read' && hasEffect)) {
    const access = site.rule === 'none' ? 'no access' : 'read-only access';
    return `The user gave agents ${access} to ${site.origin}. They can change that, or mark it as the project's own, in Settings.`;
  }
  return undefined;
}

/** The whole permission policy, as a pure function: a refusal, or the needs that the user must still allow. */
export function judge(
  caller: Delegate,
  toolName: string,
  capabilities: readonly Capability[],
  subject: Subject,
  grants: readonly Need[],
): Verdict {
  if (subject.projectId !== undefined && subject.projectId !== caller.projectId) {
    return { refusal: 'That belongs to another project. You can act only in your own.' };
  }
  const unapproved = capabilities.find((each) => !(caller.capabilities?.includes(each) ?? true));
  if (unapproved)
    return { refusal: `${toolName} needs the ${unapproved} capability, which the user has not approved.` };
  if (subject.releasesOwn || subject.isIdle) return { missing: [] };
  const { mode } = caller;
  const { site } = subject;
  const needs = needsOf(toolName, capabilities, subject);
  for (const need of needs) {
    const refusal = refusalOf(need, mode, site);
    if (refusal) return { refusal };
  }
  const isAsked = (need: Need): boolean =>
    (subject.mayCarryText === true && need.kind === 'network') || !runsUnasked(need, mode, site);
  const isGranted = (need: Need): boolean =>
    grants.some(
      (each) =>
        covers(each, need) ||
        (need.target === OWN_SITES && site?.own && covers(each, { ...need, target: site.origin })),
    );
  return { missing: needs.filter((need) => isAsked(need) && !isGranted(need)) };
}
