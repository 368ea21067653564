import type { SettingEntry } from '@protocol/settings.ts';
import { ChevronDown, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { attempt, call } from '@/_client/index.ts';
import { askForModel } from '@/_features/model/index.ts';
import { capitalize, fromText, IconButton, kindOf, SchemaControl, SettingsRow, toText, tryTo } from '@/_ui/index.ts';

const WIDTHS = { boolean: '', choice: 'min-w-32', number: 'w-24', text: 'w-64', lines: 'w-64!', json: 'w-64!' };

/** `afterDelay` reads "After delay". */
const labelOf = (choice: string): string =>
  capitalize(choice.replace(/([a-z])([A-Z])/g, (_, last: string, first: string) => `${last} ${first.toLowerCase()}`));

export function SettingRow({ entry }: { entry: SettingEntry }): ReactNode {
  const { key, title, description, schema, value, defaultValue } = entry;
  const stored = toText(schema, value);
  /** What has been typed over the stored text. It lapses when that changes, here or elsewhere. */
  const [typed, setTyped] = useState<{ over: string; text: string; error?: string }>();
  if (typed && typed.over !== stored) setTyped(undefined);
  const commit = async (text: string): Promise<void> => {
    if (text === stored) return;
    const result = await attempt('settings_set', { key, value: fromText(schema, text) });
    if (!result.ok) setTyped({ over: stored, text, error: result.error.message });
  };
  const reset = (): void => {
    setTyped(undefined);
    void tryTo('reset the setting', call('settings_reset', { key }));
  };
  const chooseModel = async (): Promise<void> => {
    const model = await askForModel();
    if (model) await commit(model);
  };
  const modelField = schema.format === 'model' && {
    placeholder: 'provider/model',
    trailing: <IconButton size="xs" icon={ChevronDown} label={`Choose “${title}”`} onClick={chooseModel} />,
  };
  const heading = (
    <>
      {title}
      <code className="on-hover w-0 flex-1 truncate font-normal text-faint text-xs">{key}</code>
    </>
  );
  return (
    <SettingsRow title={heading} description={description} error={typed?.error}>
      {(stored !== toText(schema, defaultValue) || typed?.error) && (
        <IconButton icon={RotateCcw} label={`Reset “${title}”`} onClick={reset} />
      )}
      <SchemaControl
        label={title}
        schema={schema}
        text={typed?.text ?? stored}
        onChange={(text) => setTyped({ over: stored, text })}
        onCommit={commit}
        labelOf={labelOf}
        {...modelField}
        className={WIDTHS[kindOf(schema)]}
      />
    </SettingsRow>
  );
}
