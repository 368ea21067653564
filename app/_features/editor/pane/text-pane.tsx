import { Code, Columns2, Eye } from 'lucide-react';
import { lazy, type ReactNode, useEffect, useLayoutEffect, useState } from 'react';
import { useStore } from 'zustand';
import { type PaneProps, updatePane } from '@/_shell/index.ts';
import { Boundary, Loading, SegmentedControl } from '@/_ui/index.ts';
import type { CodeEditor, ProjectFile } from '../monaco/api.ts';
import { useMonaco } from '../monaco/use-monaco.ts';
import { useEditors } from '../state.ts';
import { holdFile } from '../sync/files.ts';
import type { OpenFile } from '../sync/open-file.ts';
import { Banners } from './banners.tsx';
import { CodeView } from './code-view.tsx';
import { Header } from './header.tsx';
import { Unreadable } from './unreadable.tsx';

const TextPreview = lazy(() => import('../previews/text-preview.tsx'));

const MODES = [
  { value: 'code', label: 'Source', icon: Code },
  { value: 'both', label: 'Source and preview', icon: Columns2 },
  { value: 'preview', label: 'Preview', icon: Eye },
] as const;
type Mode = (typeof MODES)[number]['value'];

const RELEASE_DELAY_MS = 200;

function useOpenFile(file: ProjectFile): OpenFile | undefined {
  const monaco = useMonaco();
  const [open, setOpen] = useState<OpenFile>();
  useLayoutEffect(() => {
    if (!monaco) return;
    let stop = (): void => {};
    let release = (): void => {};
    const hold = (): void => {
      const held = holdFile(monaco, file);
      // Another file may take the path of one that has moved, before this tab follows.
      stop = held.open.view.subscribe(({ isMoved }) => {
        if (!isMoved) return;
        stop();
        release();
        hold();
      });
      release = held.release;
      setOpen(held.open);
    };
    hold();
    return () => {
      stop();
      // Disposing of a model takes a while, and the next file should not wait for that.
      setTimeout(release, RELEASE_DELAY_MS);
    };
  }, [monaco, file]);
  return open?.file.path === file.path ? open : undefined;
}

function Content({ open, mode, ...props }: PaneProps & { open: OpenFile; mode: Mode }): ReactNode {
  const model = useStore(open.view, (view) => view.model);
  const failure = useStore(open.view, (view) => view.failure);
  const [editor, setEditor] = useState<CodeEditor>();
  const { paneId } = props.pane;
  useLayoutEffect(() => {
    if (!model) return;
    useEditors.setState(({ panes }) => ({ panes: { ...panes, [paneId]: { file: open, editor } } }));
    return () => useEditors.setState(({ panes: { [paneId]: _, ...panes } }) => ({ panes }));
  }, [paneId, open, model, editor]);

  if (!model) return failure ? <Unreadable open={open} {...failure} /> : <Loading />;
  return (
    <>
      <Banners open={open} editor={editor} />
      <div className="flex min-h-0 flex-1 divide-x">
        {mode !== 'preview' && <CodeView {...props} open={open} model={model} editor={editor} onEditor={setEditor} />}
        {mode !== 'code' && props.isVisible && (
          <div className="flex min-w-0 flex-1 flex-col">
            <Boundary>
              <TextPreview file={open.file} model={model} editor={editor} />
            </Boundary>
          </div>
        )}
      </div>
    </>
  );
}

export function TextPane({ file, ...props }: PaneProps & { file: ProjectFile }): ReactNode {
  const { pane, reveal } = props;
  const open = useOpenFile(file);
  const hasPreview = /\.(md|markdown|svg)$/i.test(file.path);
  const [picked, setPicked] = useState<{ path: string; mode: unknown }>({ path: file.path, mode: pane.params.mode });
  const usual = /\.svg$/i.test(file.path) && !reveal ? 'preview' : 'code';
  const chosen = MODES.find(({ value }) => picked.path === file.path && value === picked.mode)?.value ?? usual;
  useEffect(() => reveal && setPicked((was) => (was.mode === 'preview' ? { ...was, mode: 'both' } : was)), [reveal]);
  const choose = (mode: Mode): void => {
    setPicked({ path: file.path, mode });
    void updatePane(pane.paneId, { params: { mode } });
  };
  return (
    <div className="flex size-full flex-col">
      <Header file={file}>
        {hasPreview && <SegmentedControl label="View" value={chosen} options={MODES} onChange={choose} />}
      </Header>
      {open ? <Content {...props} open={open} mode={hasPreview ? chosen : 'code'} /> : <Loading />}
    </div>
  );
}
