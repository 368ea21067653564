// Runs first in a plugin's page. The plugin can undo any of it, so the server checks every call.
import type { PluginAccess } from '../../../protocol/access/plugin-access.ts';
import type { BerthPlugin, CdpEvent, Theme, Unsubscribe } from './api.ts';
import { Channel, signalHost } from './channel.ts';

const approved: PluginAccess = JSON.parse(decodeURIComponent(document.currentScript?.dataset.approved ?? ''));
const notices = new EventTarget();
/** Commands that came before anything listened. */
let unheard: string[] | undefined = [];
let theme: Theme = { name: 'light', tokens: {} };

function listen<Detail>(type: string, listener: (detail: Detail) => void): Unsubscribe {
  const hear = (event: Event): void => listener((event as CustomEvent<Detail>).detail);
  notices.addEventListener(type, hear);
  return () => notices.removeEventListener(type, hear);
}

function announce(type: string, detail: unknown): void {
  notices.dispatchEvent(new CustomEvent(type, { detail }));
}

function applyTheme(next: Theme): void {
  theme = next;
  const { style, dataset } = document.documentElement;
  dataset.theme = style.colorScheme = theme.name;
  for (const [name, value] of Object.entries(theme.tokens)) style.setProperty(`--berth-${name}`, value);
  announce('theme', theme);
}

// Not every browser lets a header close WebRTC.
if (!approved.capabilities.includes('network')) {
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) Reflect.deleteProperty(window, name);
}

// The frame's name carries the first theme, so that the first paint has it.
applyTheme(JSON.parse(window.name));

const channel = new Channel((message) => {
  if ('theme' in message) applyTheme(message.theme);
  else if ('cdp' in message) announce('cdp', message.cdp);
  else if (unheard) unheard.push(message.command);
  else announce('command', message.command);
});

const namespaces: Required<Pick<BerthPlugin, PluginAccess['namespaces'][number]>> = {
  tools: {
    list: () => channel.call('tools.list'),
    call: (name, args, options) => channel.call('tools.call', { name, args }, options),
  },
  storage: {
    tabs: () => channel.call('storage.tabs'),
    get: (key) => channel.call('storage.get', { key }),
    set: (key, value) => channel.call('storage.set', { key, value }),
    delete: (key) => channel.call('storage.delete', { key }),
    keys: () => channel.call('storage.keys'),
  },
  cdp: {
    claim: (tabId) => channel.call('cdp.claim', { tabId }),
    release: (tabId) => channel.call('cdp.release', { tabId }),
    send: (tabId, method, params, options) => channel.call('cdp.send', { tabId, method, params }, options),
    onEvent: (listener) => listen<CdpEvent>('cdp', listener),
  },
  ai: { stream: (request, options) => channel.stream('ai.stream', request, options) },
};

window.berthPlugin = {
  capabilities: approved.capabilities,
  get theme() {
    return theme;
  },
  onTheme: (listener) => listen('theme', listener),
  onCommand(listener) {
    for (const command of unheard ?? []) queueMicrotask(() => listener(command));
    unheard = undefined;
    return listen('command', listener);
  },
  ...Object.fromEntries(approved.namespaces.map((name) => [name, namespaces[name]])),
};

addEventListener('keydown', (event) => {
  if (event.key !== 'F1') return;
  event.preventDefault();
  signalHost('palette');
});
