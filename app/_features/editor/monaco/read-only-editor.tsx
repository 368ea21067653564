import type { editor } from 'monaco-editor';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Loading } from '@/_ui/index.ts';
import type { Position } from '../open.ts';
import { BASE_OPTIONS, useSettingsOptions } from './options.ts';
import { useMonaco } from './use-monaco.ts';

export interface TextViewProps {
  text: string;
  /** It picks the language. */
  path: string;
  reveal: Position | undefined;
  focusRequest: number;
}

let lastId = 0;

export default function ReadOnlyEditor({ text, path, reveal, focusRequest }: TextViewProps): ReactNode {
  const monaco = useMonaco();
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<editor.IStandaloneCodeEditor>();
  const settings = useSettingsOptions();

  useEffect(() => {
    if (!monaco || !host.current) return;
    const uri = monaco.Uri.from({ scheme: 'view', authority: `text${++lastId}`, path: path.replace(/^\/*/, '/') });
    const model = monaco.editor.createModel(text, undefined, uri);
    const options = { ...BASE_OPTIONS, model, readOnly: true, ariaLabel: `Text of ${path}` };
    const created = monaco.editor.create(host.current, options);
    setView(created);
    return (): void => {
      created.dispose();
      model.dispose();
    };
  }, [monaco, path, text]);
  useEffect(() => view?.updateOptions(settings), [view, settings]);
  useEffect(() => {
    if (!view || !reveal?.line) return;
    const position = { lineNumber: reveal.line, column: reveal.column ?? 1 };
    view.setPosition(position);
    view.revealPositionInCenter(position, 1);
  }, [view, reveal]);
  useEffect(() => {
    if (focusRequest > 0) view?.focus();
  }, [view, focusRequest]);

  return (
    <div className="relative min-h-0 min-w-0 flex-1">
      {!monaco && <Loading />}
      <div ref={host} className="absolute inset-0" />
    </div>
  );
}
