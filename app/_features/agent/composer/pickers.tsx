import type { Conversation } from '@protocol/agents/agents.ts';
import { MODES, type Mode } from '@protocol/caller.ts';
import clsx from 'clsx';
import { ChevronDown, Eye, ShieldCheck, Zap } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Button, Menu, tryTo } from '@/_ui/index.ts';
import { compact } from '../actions.ts';

const MODE_WORDS = {
  readOnly: { icon: Eye, label: 'Read only', meaning: 'changes nothing' },
  ask: { icon: ShieldCheck, label: 'Ask first', meaning: 'asks before it acts' },
  auto: { icon: Zap, label: 'Auto', meaning: 'edits and runs commands unasked' },
};

export function PickerButton({
  name,
  value,
  ...rest
}: { name: string; value: string } & ComponentProps<typeof Button>): ReactNode {
  return (
    <Button
      variant="ghost"
      size="sm"
      aria-label={`${name}: ${value}`}
      data-tip={name}
      className="min-w-0 shrink! gap-1! px-1.5! font-normal!"
      {...rest}
    >
      <span className="max-w-44 truncate">{value}</span>
      <ChevronDown className="size-3 text-faint" />
    </Button>
  );
}

export function ModePicker({ mode, onChange }: { mode: Mode; onChange(mode: Mode): unknown }): ReactNode {
  const items = MODES.map((each) => ({
    label: `${MODE_WORDS[each].label}: ${MODE_WORDS[each].meaning}`,
    checked: each === mode,
    run: () => onChange(each),
  }));
  return (
    <Menu items={items}>
      <PickerButton name="Permissions" icon={MODE_WORDS[mode].icon} value={MODE_WORDS[mode].label} />
    </Menu>
  );
}

const tokens = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

/** How full the model's context is. A click compacts it. */
export function ContextMeter({
  conversation: { agentId, context, acp, isRunning },
}: {
  conversation: Conversation;
}): ReactNode {
  const { usedTokens, sizeTokens } = context;
  if (usedTokens === 0) return null;
  const percent = sizeTokens ? Math.min(100, Math.round((usedTokens / sizeTokens) * 100)) : undefined;
  const label = `Context: ${tokens.format(usedTokens)}${sizeTokens ? ` of ${tokens.format(sizeTokens)}` : ''} tokens`;
  const items = [
    { heading: label },
    {
      label: 'Compact now',
      disabled: isRunning || acp !== null,
      run: () => tryTo('compact the conversation', compact(agentId)),
    },
  ];
  return (
    <Menu align="end" items={items}>
      <Button
        variant="ghost"
        size="sm"
        aria-label={label}
        data-tip={label}
        className="gap-1! px-1.5! font-normal! tabular-nums"
      >
        {percent !== undefined && (
          <svg
            viewBox="0 0 16 16"
            aria-hidden="true"
            className={clsx(
              'size-3.5 -rotate-90 fill-none stroke-[2.5]',
              percent >= 75 ? 'text-warning' : 'text-accent-text',
            )}
          >
            <circle cx="8" cy="8" r="6" className="stroke-line-strong" />
            <circle
              cx="8"
              cy="8"
              r="6"
              pathLength="100"
              strokeDasharray={`${percent} 100`}
              className="stroke-current"
            />
          </svg>
        )}
        {percent === undefined ? tokens.format(usedTokens) : `${percent}%`}
      </Button>
    </Menu>
  );
}
