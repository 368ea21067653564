import type { Plugin } from '@protocol/access/plugin.ts';
import { ACCESS_WORDING, itemsOf, narrow } from '@protocol/access/plugin-access.ts';
import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Badge, Button, Checkbox, FormDialog } from '@/_ui/index.ts';

/** Nothing is ticked for the user but what they have approved before. */
export function ApprovalDialog({ plugin, onClose }: { plugin: Plugin; onClose(): void }): ReactNode {
  const { pluginId, name, version, source, status, requested, approved, unreviewed } = plugin;
  const requests = itemsOf(requested);
  const [chosen, setChosen] = useState(itemsOf(approved));
  const isUpdate = unreviewed.length < requests.length;

  return (
    <FormDialog
      title={`What may ${name} do?`}
      description={`Version ${version}, from ${source}. It gets only what you tick.`}
      size="md"
      onClose={onClose}
      onSave={() => call('plugin_approve', { pluginId, ...narrow(requested, chosen) })}
      confirmLabel={status === 'needs-approval' ? 'Approve and enable' : 'Save'}
      aside={requests.length > 1 && <Button onClick={() => setChosen(requests)}>Tick all</Button>}
    >
      {requests.length === 0 && <p className="text-muted">It asks for nothing, and can only draw in its own tab.</p>}
      <div className="divide-y rounded-lg border empty:hidden">
        {requests.map((item) => (
          <Checkbox
            key={item}
            className="flex! gap-3 px-3 py-2 hover:bg-hover"
            aria-label={ACCESS_WORDING[item].title}
            aria-description={ACCESS_WORDING[item].detail}
            checked={chosen.includes(item)}
            onChange={(isOn) => setChosen(isOn ? [...chosen, item] : chosen.filter((each) => each !== item))}
            label={
              <span className="flex min-w-0 flex-1 flex-col">
                <span className="flex items-center gap-2 font-medium">
                  {ACCESS_WORDING[item].title}
                  {isUpdate && unreviewed.includes(item) && <Badge tone="warning">New</Badge>}
                  <code className="ml-auto font-mono font-normal text-faint text-xs">{item}</code>
                </span>
                <span className="text-muted text-sm">{ACCESS_WORDING[item].detail}</span>
              </span>
            }
          />
        ))}
      </div>
    </FormDialog>
  );
}
