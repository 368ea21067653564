import type { EntryOf } from '@protocol/agents/agents.ts';
import type { ReactNode } from 'react';
import { Button, FileIcon, formatCount, ListRow } from '@/_ui/index.ts';
import { openReview } from '../open.ts';
import { FileState, VerdictButtons } from './verdicts.tsx';

const MAX_LISTED = 6;

export function ChangesCard({ agentId, entry }: { agentId: string; entry: EntryOf<'turn'> }): ReactNode {
  const { seq, files } = entry;
  return (
    <section aria-label="Changed files" className="rounded-lg border bg-inset pb-1">
      <div className="flex flex-wrap items-center gap-1 py-1.5 pr-1.5 pl-3">
        <span className="mr-auto font-medium text-sm">{formatCount(files.length, 'file')} changed</span>
        <VerdictButtons agentId={agentId} entry={entry} />
        <Button size="sm" onClick={() => openReview(agentId, seq)}>
          Review
        </Button>
      </div>
      {files.slice(0, MAX_LISTED).map((file) => (
        <ListRow
          key={file.path}
          icon={<FileIcon path={file.path} />}
          trailing={<FileState file={file} />}
          onClick={() => openReview(agentId, seq, file.path)}
        >
          {file.path}
        </ListRow>
      ))}
      {files.length > MAX_LISTED && (
        <p className="px-3 py-1 text-faint text-sm">and {formatCount(files.length - MAX_LISTED, 'other')}</p>
      )}
    </section>
  );
}
