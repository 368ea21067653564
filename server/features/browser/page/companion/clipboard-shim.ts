import { CLIPBOARD_WRITTEN } from './clipboard-event.ts';

// This runs in the page's own world: no event tells any other of a write to `navigator.clipboard`.
if (navigator.clipboard) {
  const { writeText, write } = Clipboard.prototype;
  const announce = (text: string): void => void dispatchEvent(new CustomEvent(CLIPBOARD_WRITTEN, { detail: text }));
  Clipboard.prototype.writeText = function (text: string): Promise<void> {
    return writeText.call(this, text).then(() => announce(String(text)));
  };
  Clipboard.prototype.write = async function (items: ClipboardItems): Promise<void> {
    await write.call(this, items);
    const plain = await items.find(({ types }) => types.includes('text/plain'))?.getType('text/plain');
    if (plain) announce(await plain.text());
  };
}
