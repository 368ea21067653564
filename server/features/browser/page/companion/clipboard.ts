import type { PaneMessage } from '../../../../protocol/browser/browser-stream.ts';
import { after, focusedElement } from '../dom.ts';
import { CLIPBOARD_WRITTEN } from './clipboard-event.ts';
import { report } from './report.ts';

function selected(): { text: string; html: string } {
  const field = focusedElement();
  const selection = getSelection();
  if (field instanceof HTMLInputElement && field.type === 'password') return { text: '', html: '' };
  const holder = document.implementation.createHTMLDocument().body;
  if (selection?.rangeCount && !selection.isCollapsed) holder.append(selection.getRangeAt(0).cloneContents());
  return { text: selection?.toString() ?? '', html: holder.innerHTML };
}

/** Reports what is copied, for the user's own clipboard. */
export function watchClipboard(): void {
  const onCopy = ({ defaultPrevented, clipboardData: data }: ClipboardEvent): void => {
    const copied =
      defaultPrevented && data ? { text: data.getData('text/plain'), html: data.getData('text/html') } : selected();
    if (copied.text || copied.html) report({ type: 'copy', ...copied });
  };
  after('copy', onCopy);
  after('cut', onCopy);
  addEventListener(CLIPBOARD_WRITTEN, (event) => {
    const { detail: text } = event as CustomEvent<unknown>;
    if (typeof text === 'string' && navigator.userActivation.isActive) report({ type: 'copy', text, html: '' });
  });
}

function hasTheFocus(): boolean {
  return document.hasFocus() && !focusedElement()?.matches('iframe, frame, object, embed');
}

/** The user's clipboard reaches the focused document alone. It never lands in Chromium's, where an agent could paste it. */
export function paste({ text, html, files }: Extract<PaneMessage, { type: 'paste' }>): void {
  if (!hasTheFocus()) return;
  const clipboardData = new DataTransfer();
  if (text) clipboardData.setData('text/plain', text);
  if (html) clipboardData.setData('text/html', html);
  for (const { name, mimeType: type, base64 } of files)
    clipboardData.items.add(new File([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))], name, { type }));
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  const field = focusedElement() ?? document;
  if (!field.dispatchEvent(event) || !text) return;
  const isOneLine = field instanceof HTMLInputElement;
  document.execCommand('insertText', false, isOneLine ? text.replace(/[\r\n]+$/, '').replace(/\r?\n/g, ' ') : text);
}
