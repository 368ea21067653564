import { Box, Braces, SquareFunction, Variable } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '@/_client/index.ts';
import { openFile } from '@/_features/editor/index.tsx';
import type { PaletteItem } from '@/_shell/index.ts';

const MAX_ITEMS = 200;

function iconOf(kind: string): ReactNode {
  if (/function|method|constructor/.test(kind)) return <SquareFunction className="text-purple" />;
  if (/class|interface|struct|enum/.test(kind)) return <Box className="text-orange" />;
  return /module|namespace|package|object/.test(kind) ? <Braces /> : <Variable className="text-blue" />;
}

/** The symbols of one file, or without `path` of the project, for the palette. */
export async function findSymbols(
  projectId: string,
  path: string | undefined,
  query: string,
  signal: AbortSignal,
): Promise<PaletteItem[]> {
  if (path === undefined && query === '') return [];
  const { symbols } = await call('workspace_symbols', { projectId, path, query: query || undefined }, { signal });
  return symbols.slice(0, MAX_ITEMS).map(({ name, kind, container, line, column, path: file }) => ({
    id: `${file}:${line}:${column}:${name}`,
    label: name,
    detail: path === undefined ? file : container,
    icon: iconOf(kind),
    hint: kind,
    run: () => openFile(file, { line, column }),
  }));
}
