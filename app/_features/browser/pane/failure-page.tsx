import type { Tab, TabFailure } from '@protocol/browser/browser.ts';
import { Ban, Frown, PackageOpen, PlugZap, ShieldAlert, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, CopyLine, EmptyState, type Icon, type Tone } from '@/_ui/index.ts';
import { hostOf } from '../labels.tsx';
import { go } from './actions.ts';

const CAUSES: [RegExp, string][] = [
  [/NAME_NOT_RESOLVED/, 'The server that Berth runs on knows no such name. Check the spelling.'],
  [/INTERNET_DISCONNECTED/, 'The server is offline, or this tab is throttled to Offline.'],
  [/TIMED_OUT/, 'It took too long to answer.'],
  [/SSL_PROTOCOL/, 'It does not speak HTTPS there. Try http:// instead.'],
  [/TOO_MANY_REDIRECTS/, 'It redirects in a circle. Deleting its cookies may help.'],
  [/UNSAFE_PORT/, 'Browsers refuse this port. Serve on another.'],
  [/HTTP_RESPONSE_CODE/, 'It answered with an error and no page. The network drawer has the status.'],
  [/AUTH_CREDENTIALS/, 'It needs a user name and password.'],
  [/CERT_DATE/, 'Its certificate has expired, or is not valid yet.'],
  [/CERT_COMMON_NAME/, 'Its certificate is for another name.'],
  [/CERT_AUTHORITY/, 'Its certificate is self-signed, or from an issuer that is not trusted.'],
];

/** Text with commands in backticks, each of which can be copied. */
function Instructions({ text }: { text: string }): ReactNode {
  return text
    .split(/(`[^`]+`)/)
    .map((part) =>
      part.startsWith('`') ? (
        <CopyLine key={part} name="the command" text={part.slice(1, -1)} className="my-1.5" />
      ) : (
        part
      ),
    );
}

function describe(
  { kind, detail }: TabFailure,
  host: string,
): { icon: Icon; tone?: Tone; title: string; text: string } {
  const cause = CAUSES.find(([pattern]) => pattern.test(detail))?.[1] ?? '';
  switch (kind) {
    case 'refused':
      return {
        icon: PlugZap,
        title: `Nothing answers at ${host}`,
        text: 'If your dev server is starting, this tab loads as soon as it listens.',
      };
    case 'certificate':
      return {
        icon: ShieldAlert,
        tone: 'danger',
        title: `${host} could not prove who it is`,
        text: `${cause} Go on only if the server is yours.`,
      };
    case 'blocked':
      return {
        icon: Ban,
        tone: 'warning',
        title: `${host} was blocked`,
        text: 'The agent that holds this tab may not go there.',
      };
    case 'crashed':
      return {
        icon: Frown,
        tone: 'danger',
        title: 'This page is gone',
        text: `${detail} Your other tabs are not affected.`,
      };
    case 'no-browser':
      return { icon: PackageOpen, tone: 'warning', title: 'The browser could not start', text: detail };
    case 'network':
      return { icon: WifiOff, tone: 'warning', title: `${host} could not be loaded`, text: cause };
  }
}

export function FailurePage({ tab, failure }: { tab: Tab; failure: TabFailure }): ReactNode {
  const { text, ...heading } = describe(failure, hostOf(tab.url));
  const code = /^net::(\w+)$/.exec(failure.detail)?.[1];
  const description = (
    <>
      <Instructions text={text} />
      {code && <p className="mt-2 font-mono text-faint text-xs">{code}</p>}
    </>
  );
  return (
    <EmptyState {...heading} description={description}>
      <Button onClick={() => go(tab, 'reload')}>{failure.kind === 'crashed' ? 'Reload the tab' : 'Try again'}</Button>
      {failure.kind === 'certificate' && (
        <Button variant="ghost" onClick={() => go(tab, 'trust-certificate')}>
          Trust it and go on
        </Button>
      )}
    </EmptyState>
  );
}
