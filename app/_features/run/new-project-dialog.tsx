import type { TemplateId } from '@protocol/processes/run.ts';
import { messageOf } from '@protocol/result.ts';
import { FileCode, FolderOpen, GitBranch, Layers, Puzzle, Zap } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { call, isCancelled, useQuery } from '@/_client/index.ts';
import { switchSpace } from '@/_shell/index.ts';
import { Checkbox, Dialog, Field, type Icon, IconButton, Input, Progress, toast, tryTo } from '@/_ui/index.ts';
import { FolderPicker } from '../project/index.tsx';

type Source = TemplateId | 'clone';

const ICONS: Record<Source, Icon> = {
  static: FileCode,
  'vite-react': Zap,
  next: Layers,
  plugin: Puzzle,
  clone: GitBranch,
};
const CLONE = { template: 'clone', title: 'Clone', description: 'An existing git repository.' } as const;
const PARENT_KEY = 'berth.newProjectParent';

function unusedName(base: string, taken: string[]): string {
  let name = base;
  for (let number = 2; taken.includes(name); number++) name = `${base}-${number}`;
  return name;
}

export default function NewProjectDialog({ source: initial, onClose }: { source: Source; onClose(): void }): ReactNode {
  const listing = useQuery('template_list', {});
  const templates = listing.data?.templates ?? [];
  const [source, setSource] = useState(initial);
  const [url, setUrl] = useState('');
  const [parent, setParent] = useState(() => localStorage.getItem(PARENT_KEY) ?? '~/projects');
  const [typedName, setName] = useState<string>();
  const [wantsCopy, setWantsCopy] = useState<boolean>();
  const [isBrowsing, setBrowsing] = useState(false);
  const [progress, setProgress] = useState<string>();
  const [failure, setFailure] = useState<string>();
  const work = useRef<AbortController>(undefined);
  useEffect(() => () => work.current?.abort(), []);

  const baseName = source === 'clone' ? (/([^/:]+?)(\.git)?\/*$/.exec(url.trim())?.[1] ?? '') : 'my-app';
  const siblings = useQuery('project_browse', parent ? { path: parent, filter: baseName } : null).data?.folders ?? [];
  const name =
    typedName ??
    unusedName(
      baseName,
      siblings.map((each) => each.name),
    );
  const template = templates.find((each) => each.template === source);
  const hasCopy = template !== undefined && template.prewarmed !== 'none';
  const isComplete = Boolean(name.trim() && parent.trim() && (source !== 'clone' || url.trim()));

  const create = async (): Promise<void> => {
    work.current = new AbortController();
    setFailure(undefined);
    setProgress(source === 'clone' ? 'Cloning…' : 'Creating…');
    try {
      const args = {
        path: `${parent.trim()}/${name.trim()}`,
        ...(source === 'clone' ? { url } : { template: source }),
      };
      const { projectId, spaceId, path } = await call('project_create', args, {
        signal: work.current.signal,
        onProgress: ({ message }) => message && setProgress(message),
      });
      localStorage.setItem(PARENT_KEY, parent);
      switchSpace(spaceId);
      onClose();
      if (source === 'clone') return;
      if (source === 'plugin') {
        return void toast('Plugin created', { description: `Install ${path} in Settings, under Plugins.` });
      }
      if ((wantsCopy ?? hasCopy) !== hasCopy)
        void tryTo(
          'change the prewarmed copy',
          call(wantsCopy ? 'template_prewarm' : 'template_discard', { template: source }),
        );
      await tryTo('run the project', call('project_run', { projectId, install: true }));
    } catch (error) {
      if (!isCancelled(error)) setFailure(messageOf(error));
      setProgress(undefined);
    }
  };

  if (isBrowsing) {
    return (
      <FolderPicker
        title="Choose a folder"
        confirmLabel="Choose"
        onPick={setParent}
        onClose={() => setBrowsing(false)}
      />
    );
  }
  return (
    <Dialog
      title="New project"
      size="md"
      onClose={onClose}
      onSubmit={create}
      confirmLabel={source === 'clone' ? 'Clone' : source === 'plugin' ? 'Create' : 'Create and run'}
      canSubmit={isComplete}
      isBusy={progress !== undefined}
      error={failure ?? listing.error}
    >
      <div role="radiogroup" aria-label="Start from" className="grid min-h-30 grid-cols-2 gap-2">
        {[...templates, CLONE].map(({ template: id, title, description }) => {
          const Glyph = ICONS[id];
          return (
            <label
              key={id}
              className="relative flex gap-2.5 rounded-lg last:odd:col-span-2 border border-line-strong p-2.5 hover:bg-hover has-checked:border-accent-text has-checked:bg-selected"
            >
              <input
                type="radio"
                name="source"
                className="absolute inset-0 appearance-none rounded-lg"
                checked={id === source}
                onChange={() => setSource(id)}
              />
              <Glyph className="mt-0.5 text-accent-text" />
              <span className="flex flex-col">
                <span className="font-medium">{title}</span>
                <span className="text-muted text-sm">{description}</span>
              </span>
            </label>
          );
        })}
      </div>
      {source === 'clone' && (
        <Field label="Repository">
          <Input
            autoFocus={initial === 'clone'}
            placeholder="https://github.com/owner/name.git"
            value={url}
            onChange={(event) => setUrl(event.target.value)}
          />
        </Field>
      )}
      <div className="grid grid-cols-2 gap-2">
        <Field label="Name">
          <Input autoFocus={initial !== 'clone'} value={name} onChange={(event) => setName(event.target.value)} />
        </Field>
        <Field label="In folder">
          <Input
            aria-label="In folder"
            value={parent}
            onChange={(event) => setParent(event.target.value)}
            trailing={
              <IconButton size="xs" icon={FolderOpen} label="Choose a folder" onClick={() => setBrowsing(true)} />
            }
          />
        </Field>
      </div>
      {template?.hasDependencies && (
        <Checkbox
          label="Keep an installed copy, so that the next one is instant"
          checked={wantsCopy ?? hasCopy}
          onChange={setWantsCopy}
        />
      )}
      {progress && (
        <div className="flex flex-col gap-1.5 text-muted text-sm">
          <span className="truncate">{progress}</span>
          <Progress label="Making the project" />
        </div>
      )}
    </Dialog>
  );
}
