/** How a clash between unsaved text and another change is written into the draft, until the user chooses. */
export const CONFLICT_START = '<<<<<<< Yours (unsaved)';
export const CONFLICT_MIDDLE = '======= Choose one, or edit';
export const CONFLICT_ENDS = { disk: '>>>>>>> On disk', window: '>>>>>>> Another window' } as const;
export type ConflictSource = keyof typeof CONFLICT_ENDS;

export const CONFLICT_CHOICES = ['mine', 'theirs', 'both'] as const;
export type ConflictChoice = (typeof CONFLICT_CHOICES)[number];

/** The indexes of a conflict's three marker lines. */
export interface Conflict {
  start: number;
  middle: number;
  end: number;
  source: ConflictSource;
}

/** Whether any marker is left, even of a conflict that has been partly edited away. */
export function hasConflictMarkers(text: string): boolean {
  return [CONFLICT_START, CONFLICT_MIDDLE, ...Object.values(CONFLICT_ENDS)].some((marker) => text.includes(marker));
}

/** The conflicts that hold no other. */
export function findConflicts(lines: readonly string[]): Conflict[] {
  const conflicts: Conflict[] = [];
  let start = -1;
  let middle = -1;
  lines.forEach((line, index) => {
    if (line === CONFLICT_START) [start, middle] = [index, -1];
    else if (line === CONFLICT_MIDDLE) middle = index;
    else if (line === CONFLICT_ENDS.disk || line === CONFLICT_ENDS.window) {
      if (start >= 0 && middle > start)
        conflicts.push({ start, middle, end: index, source: line === CONFLICT_ENDS.disk ? 'disk' : 'window' });
      start = -1;
    }
  });
  return conflicts;
}

export function resolveConflicts(text: string, choice: ConflictChoice, which: (conflict: Conflict) => boolean): string {
  const lines: (string | null)[] = text.split('\n');
  for (const { start, middle, end } of findConflicts(text.split('\n')).filter(which)) {
    if (choice === 'mine') lines.fill(null, middle, end);
    if (choice === 'theirs') lines.fill(null, start, middle);
    lines[start] = lines[middle] = lines[end] = null;
  }
  return lines.filter((line) => line !== null).join('\n');
}
