import { Archive, ArchiveRestore, Copy, FileDiff, FolderGit2, GitMerge, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLiveQuery } from '@/_features/checkpoint/index.ts';
import { CommandButton } from '@/_shell/index.ts';
import { ErrorText, formatRelativeTime, IconButton, ListRow, SectionHeader } from '@/_ui/index.ts';
import { showCommit } from '../actions/open.ts';
import { dropStash, popStash } from '../actions/stashes.ts';
import { mergeWorktree, nameOf, openWorktree, removeWorktree, showWorktree } from '../actions/worktrees.tsx';

interface SectionProps {
  projectId: string;
  isVisible: boolean;
}

function Rows({ error, children }: { error: string | undefined; children: ReactNode }): ReactNode {
  return (
    <div data-rows className="flex max-h-40 flex-col overflow-y-auto pb-1">
      {error ? <ErrorText className="px-3">{error}</ErrorText> : children}
    </div>
  );
}

function StashRows({ projectId, isVisible }: SectionProps): ReactNode {
  const { data, error } = useLiveQuery('git_stash_list', { projectId }, { projectId, isVisible });
  return (
    <Rows error={error}>
      {data?.stashes.map(({ ref, commit, message, createdAt }) => (
        <ListRow
          key={ref}
          icon={<Archive className="size-3.5 text-faint" />}
          trailing={formatRelativeTime(createdAt)}
          onClick={() => showCommit(commit, message, { isStash: true })}
          actions={
            <>
              <IconButton size="xs" icon={ArchiveRestore} label="Pop" onClick={() => popStash(projectId, commit)} />
              <IconButton
                size="xs"
                icon={Copy}
                label="Apply and keep"
                onClick={() => popStash(projectId, commit, true)}
              />
              <IconButton size="xs" icon={Trash2} label="Drop…" onClick={() => dropStash(projectId, commit, message)} />
            </>
          }
        >
          {message}
        </ListRow>
      ))}
    </Rows>
  );
}

export function Stashes({ count, ...props }: SectionProps & { count: number }): ReactNode {
  const [isOpen, setOpen] = useState(true);
  return (
    <div className="shrink-0 border-t">
      <SectionHeader title="Stashes" count={count} isOpen={isOpen} onToggle={setOpen} />
      {isOpen && <StashRows {...props} />}
    </div>
  );
}

export function Worktrees({ projectId, isVisible }: SectionProps): ReactNode {
  const [isOpen, setOpen] = useState(true);
  const { data, error } = useLiveQuery('git_worktree_list', { projectId }, { projectId, isVisible });
  const others = data?.worktrees.filter(({ isCurrent }) => !isCurrent) ?? [];
  return (
    <div className="shrink-0 border-t">
      <SectionHeader
        title="Worktrees"
        count={others.length || undefined}
        isOpen={isOpen}
        onToggle={others.length > 0 ? setOpen : undefined}
      >
        <CommandButton command="git.createWorktree" size="xs" icon={Plus} label="Create worktree…" />
      </SectionHeader>
      {isOpen && (others.length > 0 || error) && (
        <Rows error={error}>
          {others.map((tree) => (
            <ListRow
              key={tree.root}
              icon={<FolderGit2 className="size-3.5 text-faint" />}
              data-tip={tree.root}
              trailing={tree.isMain ? 'main folder' : tree.port && `:${tree.port}`}
              onClick={() => openWorktree(tree)}
              actions={
                !tree.isMain && (
                  <>
                    <IconButton size="xs" icon={FileDiff} label="Show its changes" onClick={() => showWorktree(tree)} />
                    <IconButton
                      size="xs"
                      icon={GitMerge}
                      label="Merge back…"
                      onClick={() => mergeWorktree(projectId, tree)}
                    />
                    <IconButton
                      size="xs"
                      icon={Trash2}
                      label="Remove…"
                      onClick={() => removeWorktree(projectId, tree)}
                    />
                  </>
                )
              }
            >
              {nameOf(tree)}
            </ListRow>
          ))}
        </Rows>
      )}
    </div>
  );
}
