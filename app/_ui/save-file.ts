/** Long enough for the browser to have started reading it. */
const KEEP_URL_MS = 60_000;

/** Hands text or bytes to the browser as a download. */
export function saveFile(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}
