import { PLUGIN_SANDBOX } from '../../../protocol/access/plugin-access.ts';

/**
 * The headers that confine a plugin's page. `own` is the host and path of its files. Where the frame itself may
 * navigate is up to the workbench's policy, which allows Berth's origin alone.
 */
export function frameHeaders(own: string, hasNetwork: boolean): Map<string, string> {
  // A CSP source cannot name an IPv6 address.
  const sources = `${own.startsWith('[') ? "'self'" : own} data: blob:${hasNetwork ? ' http: https: ws: wss:' : ''}`;
  const policy = [
    `sandbox ${PLUGIN_SANDBOX}`,
    `default-src ${sources} 'unsafe-inline' 'unsafe-eval'`,
    `frame-src ${hasNetwork ? 'http: https:' : "'none'"}`,
    "object-src 'none'",
    "form-action 'none'",
    "frame-ancestors 'self'",
    ...(hasNetwork ? [] : ["webrtc 'block'"]),
  ];
  const headers = new Map([['content-security-policy', policy.join('; ')]]);
  // Chromium ignores the `webrtc` directive. This header closes WebRTC and resource hints there.
  if (!hasNetwork) headers.set('connection-allowlist', '(response-origin)').set('x-dns-prefetch-control', 'off');
  return headers;
}
