export interface Conflict {
  ours: string;
  theirs: string;
  /** What both started from, where `merge.conflictStyle` writes it. */
  base: string | undefined;
  ourLabel: string;
  theirLabel: string;
  /** Where its first marker is, from 1. */
  line: number;
  /** Its whole text, markers included. */
  text: string;
}

export type Resolution = 'ours' | 'theirs' | 'both';

const MARKER = /^(<{7,}|\|{7,}|={7,}|>{7,})(?: (.*))?\r?\n?$/;

/** Lines with their endings, so that joining them gives the text back. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** A text as its plain stretches and its conflicts, in order. A conflict that never closes is plain text. */
export function splitConflicts(text: string): (string | Conflict)[] {
  const parts: (string | Conflict)[] = [];
  let plain = '';
  let open: { conflict: Conflict; width: number; section: 'ours' | 'base' | 'theirs' } | undefined;
  for (const [index, line] of linesOf(text).entries()) {
    const [, marker = '', label = ''] = MARKER.exec(line) ?? [];
    if (!open) {
      if (marker[0] !== '<') plain += line;
      else {
        const conflict = { ours: '', theirs: '', base: undefined, ourLabel: label, theirLabel: '', line: index + 1 };
        open = { conflict: { ...conflict, text: line }, width: marker.length, section: 'ours' };
      }
      continue;
    }
    const { conflict, section, width } = open;
    const sign = marker.length === width ? marker[0] : undefined;
    conflict.text += line;
    if (sign === '|' && section === 'ours') open.section = 'base';
    else if (sign === '=' && section !== 'theirs') open.section = 'theirs';
    else if (sign === '>' && section === 'theirs') {
      parts.push(plain, { ...conflict, theirLabel: label });
      [plain, open] = ['', undefined];
    } else conflict[section] = (conflict[section] ?? '') + line;
  }
  return [...parts, plain + (open?.conflict.text ?? '')];
}

export function conflictsIn(text: string): Conflict[] {
  return splitConflicts(text).filter((part) => typeof part !== 'string');
}

/** Settles the conflict that starts at `line`, or all of them. */
export function resolveConflicts(text: string, resolution: Resolution, line?: number): string {
  const settled = (part: string | Conflict): string => {
    if (typeof part === 'string') return part;
    if (line !== undefined && part.line !== line) return part.text;
    return resolution === 'both' ? part.ours + part.theirs : part[resolution];
  };
  return splitConflicts(text).map(settled).join('');
}
