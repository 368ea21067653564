import { before, isEditable, TEXT_FIELDS, targetOf } from './dom.ts';
import { returnToPlace } from './place.ts';

/** The title and the icon, whenever they change. */
function watchIdentity(): void {
  let last = '';
  const report = (): void => {
    const links = [...document.querySelectorAll<HTMLLinkElement>('link[rel~="icon" i][href]')];
    const icon = (links.find(({ type }) => type.includes('svg')) ?? links[0])?.href ?? `${location.origin}/favicon.ico`;
    const json = JSON.stringify({ title: document.title, icon });
    if (json !== last) berthReport(json);
    last = json;
  };
  report();
  const changes = { childList: true, subtree: true, characterData: true, attributeFilter: ['href'] };
  if (document.head) new MutationObserver(report).observe(document.head, changes);
}

if (window === top) {
  if (document.readyState === 'loading') addEventListener('DOMContentLoaded', watchIdentity, true);
  else watchIdentity();
}

let edited: Element[] = [];
const noteEdit = (event: Event): void => {
  const target = targetOf(event);
  if (target && !edited.includes(target)) edited = [...edited.filter((each) => each.isConnected), target];
};
addEventListener('input', noteEdit, true);
// Rich editors cancel the browser's own edit, so that no `input` follows.
before('beforeinput', noteEdit);

function holdsInput(): boolean {
  const isFilled = (field: Element): boolean =>
    field.matches(TEXT_FIELDS)
      ? (field as HTMLInputElement).value !== ''
      : !isEditable(field) || field.textContent !== '';
  return edited.some((field) => field.isConnected && isFilled(field));
}

/** Players are often web components, with their video in a shadow root. */
function isPlaying(root: ParentNode = document): boolean {
  return [...root.querySelectorAll('*')].some((element) =>
    element instanceof HTMLMediaElement
      ? !element.paused && !element.ended
      : element.shadowRoot && isPlaying(element.shadowRoot),
  );
}

Object.assign(globalThis, { berth: { isBusy: () => holdsInput() || isPlaying(), returnToPlace } });
