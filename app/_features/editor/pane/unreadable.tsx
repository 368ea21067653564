import type { Unreadable as Reason } from '@protocol/files/editor.ts';
import { baseName } from '@protocol/files/paths.ts';
import { Binary, FileQuestion, Weight } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '@/_client/index.ts';
import { Button, EmptyState, ErrorState, tryTo } from '@/_ui/index.ts';
import { changeEncoding } from '../actions.ts';
import type { OpenFile } from '../sync/open-file.ts';

/** Stands in for the editor where a file gives no text. */
export function Unreadable({ open, reason, message }: { open: OpenFile; reason: Reason; message: string }): ReactNode {
  const { file } = open;
  const name = baseName(file.path);
  const retry = (): void => open.onConnect();
  const download = async (): Promise<void> => {
    const { url } = await call('workspace_download', { projectId: file.projectId, paths: [file.path] });
    Object.assign(document.createElement('a'), { href: url, download: name }).click();
  };
  const downloadButton = <Button onClick={() => tryTo(`download ${name}`, download)}>Download</Button>;
  switch (reason) {
    case 'binary':
      return (
        <EmptyState
          icon={Binary}
          title={`${name} is a binary file`}
          description="It holds data that is not text, so it is not shown here."
        >
          {downloadButton}
          <Button onClick={() => changeEncoding(file, 'reopen').then(retry)}>Open as text…</Button>
        </EmptyState>
      );
    case 'too-large':
      return (
        <EmptyState icon={Weight} title={`${name} is too large to edit`} description={message}>
          {downloadButton}
        </EmptyState>
      );
    case 'missing':
      return (
        <EmptyState
          icon={FileQuestion}
          title={`${name} does not exist`}
          description="It may have been moved or deleted, or be on another branch."
        >
          <Button onClick={() => tryTo(`create ${name}`, call('workspace_create', file)).then(retry)}>Create it</Button>
        </EmptyState>
      );
    case 'other':
      return <ErrorState title={`${name} cannot be opened`} message={message} onRetry={retry} />;
  }
}
