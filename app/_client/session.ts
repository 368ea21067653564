import { TOKEN_KEY } from '@protocol/instance.ts';
import { setFragment } from './address.ts';

function browserName(): string {
  const { userAgent } = navigator;
  const browser = ['Firefox', 'Edg', 'Chrome', 'Safari'].find((name) => userAgent.includes(`${name}/`)) ?? 'Browser';
  const system = ['iPad', 'iPhone', 'Android', 'Windows', 'Mac', 'Linux'].find((name) => userAgent.includes(name));
  return [browser === 'Edg' ? 'Edge' : browser, system].filter(Boolean).join(' on ');
}

export function storedToken(): string | null {
  return localStorage.getItem(TOKEN_KEY);
}

/** Trades the single-use code in the address for a token. Resolves to the reason when that fails. */
export async function redeemCode(): Promise<string | undefined> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const code = fragment.get('code');
  if (!code) return undefined;
  fragment.delete('code');
  setFragment(String(fragment));
  const response = await fetch('/api/login', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ code, name: browserName(), previousToken: storedToken() ?? undefined }),
  });
  const body: { token: string } | { error: { message: string } } = await response.json();
  if ('error' in body) return body.error.message;
  localStorage.setItem(TOKEN_KEY, body.token);
  return undefined;
}
