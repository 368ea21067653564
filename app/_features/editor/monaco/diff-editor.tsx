import type { editor } from 'monaco-editor';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { Loading } from '@/_ui/index.ts';
import type { Monaco } from './api.ts';
import { BASE_OPTIONS, useSettingsOptions } from './options.ts';
import { useMonaco } from './use-monaco.ts';

export interface DiffViewProps {
  original: string;
  modified: string;
  /** It picks the language. */
  path: string;
  /** One column. A narrow pane has one in any case. */
  inline?: boolean | undefined;
  /** Called with the diff editor once it has its models, and again for each new path. It may return a clean-up. */
  onMount?: ((editor: editor.IStandaloneDiffEditor, monaco: Monaco) => (() => void) | undefined) | undefined;
}

let lastId = 0;

function labelsOf(path: string): editor.IDiffEditorConstructionOptions {
  return { originalAriaLabel: `${path}, before`, modifiedAriaLabel: `${path}, after` };
}

export default function DiffEditor({ original, modified, path, inline, onMount }: DiffViewProps): ReactNode {
  const monaco = useMonaco();
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<editor.IStandaloneDiffEditor>();
  const settings = useSettingsOptions();

  const mount = useEffectEvent((api: Monaco, parent: HTMLElement, name: string) => {
    const model = (side: string, text: string): editor.ITextModel =>
      api.editor.createModel(
        text,
        undefined,
        api.Uri.from({ scheme: 'diff', authority: `${side}${++lastId}`, path: `/${name}` }),
      );
    const models = { original: model('original', original), modified: model('modified', modified) };
    const created = api.editor.createDiffEditor(parent, {
      ...BASE_OPTIONS,
      readOnly: true,
      renderSideBySide: !inline,
      ignoreTrimWhitespace: false,
      renderOverviewRuler: false,
      renderGutterMenu: false,
      scrollBeyondLastLine: false,
      hideUnchangedRegions: { enabled: true },
      ...labelsOf(name),
    });
    const viewModel = created.createViewModel(models);
    created.setModel(viewModel);
    setView(created);
    const cleanUp = onMount?.(created, api);
    return (): void => {
      cleanUp?.();
      created.setModel(null);
      for (const each of [viewModel, created, models.original, models.modified]) each.dispose();
    };
  });
  useEffect(() => (monaco && host.current ? mount(monaco, host.current, path) : undefined), [monaco, path]);
  useEffect(() => {
    const models = view?.getModel();
    if (!view || !models) return;
    const place = view.saveViewState();
    const stale = (
      [
        [models.original, original],
        [models.modified, modified],
      ] as const
    ).filter(([model, text]) => model.getValue() !== text);
    for (const [model, text] of stale) model.setValue(text);
    if (stale.length > 0) view.restoreViewState(place);
  }, [view, original, modified]);
  useEffect(() => {
    if (view?.getModel())
      view.updateOptions({ ...settings, minimap: { enabled: false }, renderSideBySide: !inline, ...labelsOf(path) });
  }, [view, settings, inline, path]);

  return (
    <div className="relative size-full min-h-0 min-w-0 flex-1">
      {!monaco && <Loading />}
      <div ref={host} className="absolute inset-0" />
    </div>
  );
}
