import { type FrameSession, ignore } from '../tabs/live-page.ts';

/** Fetches through Chromium, which may see another network than the server does. Undefined if it fails or is too large. */
export async function loadResource(
  { cdp, frameId }: FrameSession,
  url: string,
  maxBytes: number,
): Promise<{ bytes: Buffer; mimeType: string } | undefined> {
  const options = { disableCache: false, includeCredentials: true };
  const reply = await cdp.send('Network.loadNetworkResource', { frameId, url, options }).catch(ignore);
  const { stream: handle, headers = {} } = reply?.resource ?? {};
  if (!handle) return undefined;
  try {
    const parts: Buffer[] = [];
    for (let size = 0; size <= maxBytes; ) {
      const { data, base64Encoded, eof } = await cdp.send('IO.read', { handle });
      const part = Buffer.from(data, base64Encoded ? 'base64' : 'utf8');
      parts.push(part);
      size += part.length;
      if (!eof) continue;
      const type = Object.entries(headers).find(([name]) => name.toLowerCase() === 'content-type')?.[1] ?? '';
      return { bytes: Buffer.concat(parts), mimeType: type.split(';')[0]?.trim() ?? '' };
    }
    return undefined;
  } catch {
    return undefined;
  } finally {
    cdp.send('IO.close', { handle }).catch(ignore);
  }
}
