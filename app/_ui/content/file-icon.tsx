import clsx from 'clsx';
import {
  Atom,
  Braces,
  CodeXml,
  Database,
  File,
  FileArchive,
  FileCode,
  FileText,
  Film,
  Folder,
  FolderOpen,
  GitBranch,
  Hash,
  Image,
  KeyRound,
  Lock,
  Package,
  Settings2,
  SquareTerminal,
  Type,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Icon } from '../types.ts';

/** The first pattern that matches a file's name decides. */
const KINDS: [RegExp, Icon, string][] = [
  [/^(package\.json|cargo\.toml|go\.mod|pyproject\.toml|dockerfile)$/, Package, 'text-green'],
  [/(-lock\.(json|yaml)|\.lockb?)$/, Lock, 'text-faint'],
  [/^\.env|\.(pem|key)$/, KeyRound, 'text-yellow'],
  [/^\.git/, GitBranch, 'text-orange'],
  [/\.[jt]sx$/, Atom, 'text-cyan'],
  [/\.([cm]?ts|py|go|c|cc|cpp|h)$/, FileCode, 'text-blue'],
  [/\.[cm]?js$/, FileCode, 'text-yellow'],
  [/\.(rs|rb|java|kt|swift|php|cs)$/, FileCode, 'text-orange'],
  [/\.json[c5l]?$/, Braces, 'text-yellow'],
  [/\.(css|s[ac]ss|less)$/, Hash, 'text-purple'],
  [/\.(html?|xml|svelte|astro)$/, CodeXml, 'text-orange'],
  [/\.vue$/, CodeXml, 'text-green'],
  [/\.mdx?$/, FileText, 'text-blue'],
  [/\.(txt|pdf|log|csv)$|^licen[cs]e$/, FileText, 'text-faint'],
  [/\.(png|jpe?g|gif|webp|avif|svg|ico|bmp)$/, Image, 'text-pink'],
  [/\.(mp[34]|webm|mov|wav|ogg)$/, Film, 'text-pink'],
  [/\.(woff2?|[ot]tf)$/, Type, 'text-red'],
  [/\.(zip|tar|t?gz|7z|br)$/, FileArchive, 'text-faint'],
  [/\.(sql|sqlite|db|prisma)$/, Database, 'text-cyan'],
  [/\.(sh|bash|zsh|fish|ps1|bat)$/, SquareTerminal, 'text-green'],
  [/\.(ya?ml|toml|ini|conf)$|^\..*(rc|config|ignore)$/, Settings2, 'text-faint'],
];

export interface FileIconProps {
  path: string;
  isFolder?: boolean | undefined;
  isOpen?: boolean | undefined;
  className?: string | undefined;
}

export function FileIcon({ path, isFolder, isOpen, className }: FileIconProps): ReactNode {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  const kind = isFolder ? undefined : KINDS.find(([pattern]) => pattern.test(name));
  const Glyph = kind?.[1] ?? (isFolder ? (isOpen ? FolderOpen : Folder) : File);
  return <Glyph className={clsx('size-3.5', kind?.[2] ?? 'text-faint', className)} />;
}
