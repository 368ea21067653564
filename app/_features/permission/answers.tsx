import type { ToolInput } from '@api';
import { isGrantable } from '@protocol/access/needs.ts';
import type { PermissionRequest } from '@protocol/access/permissions.ts';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Button, Input, Select, tryTo } from '@/_ui/index.ts';
import { DAILY_WORK, reachesOf } from './reach.ts';

type Decision = Omit<ToolInput<'permission_decide'>, 'requestId'>;

function DenyForm({ onDeny, onBack }: { onDeny(reason: string): void; onBack(): void }): ReactNode {
  const [reason, setReason] = useState('');
  return (
    <form
      className="flex gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        onDeny(reason.trim());
      }}
    >
      <Input
        autoFocus
        aria-label="Reason"
        placeholder="Tell the agent why, or what to do instead"
        maxLength={2000}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
        className="flex-1"
      />
      <Button variant="ghost" onClick={onBack}>
        Back
      </Button>
      <Button type="submit" variant="danger">
        Deny
      </Button>
    </form>
  );
}

export function Answers({ request }: { request: PermissionRequest }): ReactNode {
  const { requestId, needs, site, projectId } = request;
  const reaches = reachesOf(needs);
  const [reach, setReach] = useState('0');
  const [isDenying, setDenying] = useState(false);
  const decide = (decision: Decision): unknown =>
    tryTo('answer the request', call('permission_decide', { requestId, ...decision }));
  // The second half of a double click would land on the next request's card.
  const answer = (decision: Decision) => (event: MouseEvent) => event.detail < 2 && decide(decision);
  const markOwn = async (origin: string): Promise<void> => {
    await call('site_mark_own', { projectId, origin, own: true });
    await decide({ allow: true });
  };

  if (isDenying)
    return <DenyForm onBack={() => setDenying(false)} onDeny={(reason) => decide({ allow: false, reason })} />;
  const deny = (
    <div className="mr-auto flex gap-1">
      <Button onClick={answer({ allow: false })}>Deny</Button>
      <Button variant="ghost" onClick={() => setDenying(true)}>
        Deny with a reason…
      </Button>
    </div>
  );
  if (needs[0]?.kind === 'connect') {
    return (
      <>
        <p className="text-muted text-sm">
          Once connected it can read the project, but not its secret files. Daily work also lets it edit files, run the
          dev servers and use their pages unasked. Commands still ask.
        </p>
        <div className="flex flex-wrap gap-2">
          <Button className="mr-auto" onClick={answer({ allow: false })}>
            Deny
          </Button>
          <Button onClick={answer({ allow: true })}>Connect only</Button>
          <Button variant="primary" onClick={answer({ allow: true, lasts: 'project', grants: DAILY_WORK })}>
            Connect for daily work
          </Button>
        </div>
      </>
    );
  }
  const grants = reaches[Number(reach)]?.grants;
  return (
    <>
      <div className="flex flex-wrap gap-2">
        {deny}
        <Button variant="primary" onClick={answer({ allow: true })}>
          Allow once
        </Button>
      </div>
      {needs.every(isGrantable) && (
        <div className="-mx-3 flex flex-wrap items-center justify-end gap-2 border-line-strong/60 border-t px-3 pt-3">
          {reaches.length > 1 && (
            <Select
              aria-label="What to allow from now on"
              value={reach}
              onChange={setReach}
              options={reaches.map(({ label }, index) => ({ value: String(index), label }))}
              className="h-6! flex-1 basis-28 text-sm"
            />
          )}
          <Button size="sm" onClick={answer({ allow: true, lasts: 'conversation', grants })}>
            Allow for this conversation
          </Button>
          <Button
            size="sm"
            data-tip="For every agent in this project, until you revoke it in Settings"
            onClick={answer({ allow: true, lasts: 'project', grants })}
          >
            For this project
          </Button>
        </div>
      )}
      {site && !site.own && (
        <Button
          variant="ghost"
          size="sm"
          className="self-end"
          onClick={() => tryTo('mark the site', markOwn(site.origin))}
        >
          This is the project's own site
        </Button>
      )}
    </>
  );
}
