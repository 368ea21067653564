import type { AcpState } from '@protocol/agents/agents.ts';
import { LogIn } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Banner, Button, tryTo } from '@/_ui/index.ts';

export function AcpBanners({
  agentId,
  acp: { name, isGoverned, signIn },
}: {
  agentId: string;
  acp: AcpState;
}): ReactNode {
  const [trying, setTrying] = useState<AbortController>();
  const use = async (method: string): Promise<void> => {
    const controller = new AbortController();
    setTrying(controller);
    await tryTo('sign in', call('agent_sign_in', { agentId, method }, { signal: controller.signal }));
    setTrying(undefined);
  };
  const buttons = trying ? [{ id: '', name: 'Cancel' }] : signIn;
  return (
    <>
      {!isGoverned && (
        <Banner tone="warning">
          Berth cannot hold {name} to your permissions. It may run commands and change files by itself, without asking.
        </Banner>
      )}
      {signIn.length > 0 && (
        <Banner
          icon={LogIn}
          actions={buttons.map((method) => (
            <Button key={method.id} size="sm" onClick={() => (trying ? trying.abort() : use(method.id))}>
              {method.name}
            </Button>
          ))}
        >
          {trying ? `Waiting for ${name} to sign in…` : `Sign in to ${name}, then send a message.`}
        </Banner>
      )}
    </>
  );
}
