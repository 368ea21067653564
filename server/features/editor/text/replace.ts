import { ToolError } from '../../../protocol/result.ts';
import { toLf } from './line-endings.ts';

export interface Replacement {
  oldText: string;
  newText: string;
  replaceAll?: boolean | undefined;
}

const QUOTED_LENGTH = 120;
const LISTED_LINES = 5;

const quote = (text: string): string =>
  JSON.stringify(text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text);
const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;
const withoutSpace = (text: string): string => text.replace(/\s+/g, '').normalize();

function placesOf(text: string, wanted: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(wanted); at >= 0 && places.length <= LISTED_LINES; at = text.indexOf(wanted, at + 1))
    places.push(at);
  return places;
}

/** Applies the replacements in turn, each to the result of the one before. The result has LF endings. */
export function applyReplacements(path: string, original: string, replacements: readonly Replacement[]): string {
  return replacements.reduce((text, { oldText, newText, replaceAll }, index) => {
    const wanted = toLf(oldText);
    const places = placesOf(text, wanted);
    const which = `${replacements.length > 1 ? `Edit ${index + 1}: ` : ''}oldText ${quote(wanted)}`;
    if (places.length === 0) {
      const isClose = withoutSpace(wanted) !== '' && withoutSpace(text).includes(withoutSpace(wanted));
      const remedy = isClose
        ? 'It is there with other whitespace, or accents composed otherwise: copy it exactly.'
        : 'Read the file again.';
      throw new ToolError('NOT_FOUND', `${which} is not in ${path}. ${remedy} Nothing was changed.`);
    }
    if (places.length > 1 && !replaceAll) {
      const lines = places.slice(0, LISTED_LINES).map((at) => lineAt(text, at));
      const more = places.length > LISTED_LINES ? ' and more' : '';
      throw new ToolError(
        'CONFLICT',
        `${which} is not unique in ${path} (lines ${lines.join(', ')}${more}). Add text around it, or set replaceAll. Nothing was changed.`,
      );
    }
    return text.split(wanted).join(toLf(newText));
  }, toLf(original));
}
