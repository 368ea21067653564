import clsx from 'clsx';
import { Check, ChevronRight } from 'lucide-react';
import * as Radix from 'radix-ui/dropdown-menu';
import { type ReactNode, useRef } from 'react';
import { formatKeys } from '../../keys.ts';
import { type MenuEntry, type MenuItem, useMenu } from '../menu.tsx';
import { tryTo } from '../toast.ts';
import { restoreFocus } from './modal.tsx';

const PANEL =
  'floating z-50 max-h-(--radix-popper-available-height) min-w-48 max-w-96 overflow-y-auto p-1 outline-none';
const ROW =
  'flex h-7 select-none items-center gap-2 rounded-md px-2 outline-none data-[state=open]:bg-hover data-highlighted:bg-pressed data-disabled:opacity-45 pointer-coarse:h-9';

interface EntriesProps {
  entries: MenuEntry[];
  onChoose(item: MenuItem): void;
}

function Entries({ entries, onChoose }: EntriesProps): ReactNode {
  const present = entries.filter((entry) => !!entry);
  const hasGutter = present.some((entry) => typeof entry === 'object' && ('icon' in entry || 'checked' in entry));
  return present.map((entry, position) => {
    const key = `entry-${position}`;
    if (entry === 'separator') {
      const divides = position > 0 && (present[position + 1] ?? 'separator') !== 'separator';
      return divides && <Radix.Separator key={key} className="-mx-1 my-1 h-px bg-line first:hidden" />;
    }
    if ('heading' in entry) {
      return (
        <Radix.Label key={key} className="truncate px-2 py-1 font-medium text-faint text-xs">
          {entry.heading}
        </Radix.Label>
      );
    }
    const { label, keys, disabled, isDanger, checked, items } = entry;
    const Glyph = checked ? Check : entry.icon;
    const content = (
      <>
        {hasGutter && (
          <span className={clsx('grid w-3.5 shrink-0 place-items-center', !isDanger && 'text-muted')}>
            {Glyph && <Glyph className="size-3.5" />}
          </span>
        )}
        <span className="flex-1 truncate">{label}</span>
        {keys && (
          <span aria-hidden className="pl-4 text-faint text-sm">
            {formatKeys(keys)}
          </span>
        )}
      </>
    );
    const shared = { disabled, className: clsx(ROW, isDanger && 'text-danger') };
    if (!items) {
      const checkable = checked !== undefined && { role: 'menuitemcheckbox', 'aria-checked': checked };
      return (
        <Radix.Item key={key} {...shared} {...checkable} onSelect={() => onChoose(entry)}>
          {content}
        </Radix.Item>
      );
    }
    return (
      <Radix.Sub key={key}>
        <Radix.SubTrigger {...shared}>
          {content}
          <ChevronRight className="size-3.5 text-faint" />
        </Radix.SubTrigger>
        <Radix.Portal>
          <Radix.SubContent sideOffset={4} alignOffset={-5} collisionPadding={8} className={PANEL}>
            <Entries entries={items} onChoose={onChoose} />
          </Radix.SubContent>
        </Radix.Portal>
      </Radix.Sub>
    );
  });
}

/** The button that opened the menu closes it with its own click. */
function leaveToTrigger(event: Event): void {
  if ((event.target as Element).closest('[aria-haspopup="menu"][aria-expanded="true"]')) event.preventDefault();
}

/** Draws the one open menu, against an invisible stand-in for what opened it. */
export function MenuHost(): ReactNode {
  const { menu } = useMenu();
  const chosen = useRef<MenuItem>(undefined);
  if (!menu) return null;
  const { left, top, width, height } = menu.anchor;
  const afterClosing = (event: Event): void => {
    event.preventDefault();
    restoreFocus(menu.opener);
    const item = chosen.current;
    chosen.current = undefined;
    if (item?.run) void tryTo(`run “${item.label.replace('…', '')}”`, item.run);
  };
  return (
    <Radix.Root key={`${left} ${top}`} open modal={false} onOpenChange={() => useMenu.setState({ menu: undefined })}>
      <Radix.Portal>
        <div>
          <Radix.Trigger
            tabIndex={-1}
            aria-label="Menu"
            className="invisible fixed"
            style={{ left, top, width, height }}
          />
        </div>
      </Radix.Portal>
      <Radix.Portal>
        <Radix.Content
          loop
          align={menu.align ?? 'start'}
          sideOffset={height > 0 ? 4 : 2}
          collisionPadding={8}
          className={PANEL}
          onContextMenu={(event) => event.preventDefault()}
          onFocusOutside={(event) => event.preventDefault()}
          onPointerDownOutside={leaveToTrigger}
          onCloseAutoFocus={afterClosing}
        >
          <Entries
            entries={menu.entries}
            onChoose={(item) => {
              chosen.current = item;
            }}
          />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
