import { AuditedTab, type Report } from './audit.ts';
import { counted, drawFindings } from './findings.ts';

const INVITATION = 'Open a page in a browser tab, then audit it. Choose a finding to see its element in the page.';

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const auditButton = byId('audit') as HTMLButtonElement;
let audited: AuditedTab | undefined;

function say(text: string, className = ''): void {
  Object.assign(byId('status'), { textContent: text, className });
}

function fail({ message }: Error): void {
  say(message, 'failed');
}

function summaryOf({ violations, passed, undecided }: Report): string {
  const faults = violations.reduce((sum, { nodes }) => sum + nodes.length, 0);
  const found =
    faults > 0 ? `${counted(faults, 'fault')} under ${counted(violations.length, 'rule')}` : 'No faults found';
  const open = undecided > 0 ? `, and ${undecided} could not be decided` : '';
  return `${found}. ${counted(passed, 'rule')} passed${open}.`;
}

async function clear(): Promise<void> {
  await audited?.release();
  audited = undefined;
  byId('findings').replaceChildren();
  byId('page').textContent = '';
  byId('clear').hidden = true;
  say(INVITATION);
}

async function audit(): Promise<void> {
  const { storage, cdp } = berthPlugin;
  if (!storage || !cdp)
    throw new Error('The audit must see your tabs and inspect pages. Approve both, with the shield above.');
  const { current } = await storage.tabs();
  if (!current) throw new Error('There is no browser tab to audit in this space. Open a page first.');
  if (audited?.tabId !== current.tabId) await clear();
  const tab = new AuditedTab(cdp, current.tabId);
  audited = tab;
  byId('page').textContent = current.url;
  byId('clear').hidden = false;
  say('Auditing…');
  const report = await tab.audit();
  if (audited !== tab) return;
  const summary = summaryOf(report);
  say(summary);
  const show = (path: string[]): unknown => tab.highlight(path).then(() => say(summary), fail);
  byId('findings').replaceChildren(...drawFindings(report.violations, show));
}

async function start(): Promise<void> {
  if (auditButton.ariaDisabled) return;
  auditButton.ariaDisabled = 'true';
  await audit().catch(fail);
  auditButton.ariaDisabled = null;
}

say(INVITATION);
auditButton.addEventListener('click', start);
byId('clear').addEventListener('click', clear);
berthPlugin.onCommand(start);
