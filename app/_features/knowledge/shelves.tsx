import type { ReferenceDocument } from '@protocol/agents/knowledge.ts';
import clsx from 'clsx';
import { Plus, Trash2, TriangleAlert } from 'lucide-react';
import { type DragEvent, type ReactNode, useState } from 'react';
import { call, useChannel, useQuery } from '@/_client/index.ts';
import {
  confirm,
  ErrorState,
  FileIcon,
  IconButton,
  ListRow,
  Loading,
  Menu,
  SectionHeader,
  tryTo,
} from '@/_ui/index.ts';
import { addFiles, addMenu, type Place } from './adding.ts';
import { openSource } from './open.ts';

async function remove({ documentId, name, projectId }: ReferenceDocument): Promise<void> {
  const description = `It leaves ${projectId ? 'this project' : 'the library of every project'}. The original is not touched.`;
  if (await confirm({ title: `Remove ${name}?`, description, confirmLabel: 'Remove', isDanger: true }))
    await call('knowledge_remove', { documentId });
}

function Shelf(props: { title: string; hint: string; place: Place; documents: ReferenceDocument[] }): ReactNode {
  const { title, hint, place, documents } = props;
  const [isTarget, setTarget] = useState(false);
  const accept = (event: DragEvent, isOver: boolean): void => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    setTarget(isOver);
  };
  return (
    <section
      aria-label={title}
      onDragOver={(event) => accept(event, true)}
      onDragLeave={() => setTarget(false)}
      onDrop={(event) => {
        accept(event, false);
        void addFiles(place, [...event.dataTransfer.files]);
      }}
      className={clsx('flex shrink-0 flex-col pb-3', isTarget && 'bg-selected')}
    >
      <SectionHeader title={title} count={documents.length || undefined}>
        <Menu items={() => addMenu(place)}>
          <IconButton icon={Plus} label={`Add to ${title.toLowerCase()}`} />
        </Menu>
      </SectionHeader>
      {documents.length === 0 && <p className="px-3 text-faint text-sm">{hint}</p>}
      {documents.map((document) => (
        <ListRow
          key={document.documentId}
          icon={<FileIcon path={document.name} />}
          data-tip={document.origin ?? undefined}
          onClick={() => openSource(document.path)}
          actions={
            <IconButton
              size="xs"
              icon={Trash2}
              label={`Remove ${document.name}`}
              onClick={() => tryTo('remove the document', remove(document))}
            />
          }
        >
          {document.name}
        </ListRow>
      ))}
    </section>
  );
}

/** What is searched besides the project's files, and which of those could not be read. */
export function Shelves(props: { projectId: string; skipped: { path: string; reason: string }[] }): ReactNode {
  const { projectId, skipped } = props;
  const { data, error, reload } = useQuery('knowledge_documents', { projectId });
  useChannel('referenceChanges', undefined, reload);
  if (error) return <ErrorState title="Could not list the documents" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  return (
    <>
      <Shelf
        title="Reference documents"
        hint="Drop specs and manuals here to search them with this project's files: Markdown, text, HTML, PDF, DOCX or CSV."
        place={{ projectId }}
        documents={data.documents.filter((each) => each.projectId)}
      />
      <Shelf
        title="Library"
        hint="Documents here are searched in every project."
        place={{ library: true }}
        documents={data.documents.filter((each) => !each.projectId)}
      />
      {skipped.length > 0 && <SectionHeader title="Not indexed" count={skipped.length} />}
      {skipped.map(({ path, reason }) => (
        <p key={path} className="flex gap-1.5 px-3 pb-1.5 text-muted text-sm">
          <TriangleAlert className="mt-0.5 size-3.5 shrink-0 text-warning" />
          <span className="wrap-anywhere min-w-0">{reason}</span>
        </p>
      ))}
    </>
  );
}
