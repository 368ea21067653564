import { fileURLToPath } from 'node:url';
import type { Location, LocationLink, Position } from 'vscode-languageserver-protocol';
import { type Place, spanOf } from '../../protocol/files/language.ts';
import { ToolError } from '../../protocol/result.ts';
import { pathWithin } from '../project/index.ts';

/** The project path of a URI, or undefined for one outside the project. */
export function pathOfUri(root: string, uri: string): string | undefined {
  return uri.startsWith('file:') ? pathWithin(root, fileURLToPath(uri)) : undefined;
}

export function placeOf(root: string, location: Location | LocationLink): Place {
  const [uri, range] =
    'uri' in location ? [location.uri, location.range] : [location.targetUri, location.targetSelectionRange];
  const path = pathOfUri(root, uri);
  if (path !== undefined) return { path, ...spanOf(range) };
  return { path: uri.startsWith('file:') ? fileURLToPath(uri) : uri, isOutside: true, ...spanOf(range) };
}

export type Locations = Location | (Location | LocationLink)[] | null;

export function placesOf(root: string, locations: Locations): Place[] {
  return [locations ?? []].flat().map((location) => placeOf(root, location));
}

export interface Pointer {
  path: string;
  line: number;
  column?: number | undefined;
  symbol?: string | undefined;
}

/** Where a caller points: at a column, or at a name on the line, which a model gets right more often. */
export function positionOf(text: string, { path, line, column, symbol }: Pointer): Position {
  const content = text.split(/\r?\n/, line)[line - 1];
  if (content === undefined) throw new ToolError('VALIDATION_ERROR', `${path} has no line ${line}.`);
  if (symbol === undefined) {
    if (column === undefined) throw new ToolError('VALIDATION_ERROR', 'Give the symbol, or its column.');
    return { line: line - 1, character: Math.min(column - 1, content.length) };
  }
  const isPartOfName = (index: number): boolean => /[\p{L}\p{N}_$]/u.test(content.charAt(index));
  let at = content.indexOf(symbol, (column ?? 1) - 1);
  while (at >= 0 && (isPartOfName(at - 1) || isPartOfName(at + symbol.length))) at = content.indexOf(symbol, at + 1);
  if (at < 0)
    throw new ToolError(
      'NOT_FOUND',
      `Line ${line} of ${path} has no "${symbol}". It reads: ${content.trim().slice(0, 200)}`,
    );
  // In `user.name`, the last part is meant.
  return { line: line - 1, character: at + symbol.lastIndexOf('.') + 1 };
}
