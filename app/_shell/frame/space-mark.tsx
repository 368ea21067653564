import type { Space, SpaceColor } from '@protocol/workbench/spaces.ts';
import clsx from 'clsx';
import type { ReactNode } from 'react';

export function Swatch({ color }: { color: SpaceColor }): ReactNode {
  return <span className="size-2.5 shrink-0 rounded-full" style={{ background: `var(--color-${color})` }} />;
}

/** The first letters of a name's first two words, or of its only word. */
function initialsOf(name: string): string {
  const [first = '', second = ''] = name.split(/[\s\-_./@]+/).filter(Boolean);
  const letters = second ? [[...first][0], [...second][0]?.toUpperCase()] : [...first].slice(0, 2);
  return `${letters[0]?.toUpperCase() ?? '·'}${letters[1] ?? ''}`;
}

export function SpaceMark({ space, isActive }: { space: Space; isActive: boolean }): ReactNode {
  return (
    <span aria-hidden style={{ color: `var(--color-${space.color})` }}>
      <span
        data-initials={initialsOf(space.name)}
        className={clsx(
          'grid size-8 place-items-center rounded-lg font-semibold text-sm transition-colors before:content-[attr(data-initials)]',
          isActive ? 'bg-current before:text-canvas' : 'bg-current/12 group-hover:bg-current/20',
        )}
      />
    </span>
  );
}
