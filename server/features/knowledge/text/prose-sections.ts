import { type Section, trailOf } from './section.ts';

const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const HASHES = /^ {0,3}(#{1,6})[ \t]/;
const UNDERLINE = /^(={3,}|-{3,})[ \t]*$/;

function headingAt(lines: string[], index: number): { level: number; title: string } | undefined {
  const line = lines[index] ?? '';
  const hashes = HASHES.exec(line);
  if (hashes?.[1]) return { level: hashes[1].length, title: line.slice(hashes[0].length).trim() };
  const next = lines[index + 1] ?? '';
  if (!line.trim() || lines[index - 1]?.trim() || !UNDERLINE.test(next)) return undefined;
  return { level: next.startsWith('=') ? 1 : 2, title: line.trim() };
}

/** A section for each Markdown heading. One with no text of its own stays with the next. */
export function proseSections(lines: string[]): Section[] {
  let section: Section = { from: 0, to: lines.length, heading: '' };
  const sections = [section];
  const trail: string[] = [];
  let fence: string | undefined;
  let hasText = false;
  for (const [index, line] of lines.entries()) {
    const mark = FENCE.exec(line)?.[1];
    const heading = fence || mark ? undefined : headingAt(lines, index);
    if (mark) fence = fence && mark.startsWith(fence) ? undefined : (fence ?? mark);
    if (!heading) {
      hasText ||= line.trim() !== '' && !UNDERLINE.test(line);
      continue;
    }
    if (hasText) {
      section.to = index;
      section = { from: index, to: lines.length, heading: '' };
      sections.push(section);
    }
    trail.length = heading.level - 1;
    trail.push(heading.title);
    section.heading = trailOf(trail);
    hasText = false;
  }
  return sections;
}
