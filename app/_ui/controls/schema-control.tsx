import type { JsonSchema } from '@protocol/catalogue.ts';
import clsx from 'clsx';
import type { KeyboardEvent, ReactNode } from 'react';
import { Input, Select, Textarea } from './fields.tsx';
import { choicesOf, kindOf } from './schema-text.ts';
import { Switch } from './toggles.tsx';

export interface SchemaControlProps {
  label: string;
  schema: JsonSchema;
  /** See `toText` and `fromText`. */
  text: string;
  onChange(text: string): void;
  /** The user has finished: they chose, pressed Enter or left the field. */
  onCommit?(text: string): void;
  /** Lets a choice or a switch be left unset. */
  isOptional?: boolean;
  labelOf?(choice: string): string;
  /** For a field of one line. */
  placeholder?: string | undefined;
  trailing?: ReactNode;
  className?: string;
}

/** The control that suits a schema. */
export function SchemaControl(props: SchemaControlProps): ReactNode {
  const { label, schema, text, onChange, onCommit, isOptional, labelOf = String, className } = props;
  const kind = kindOf(schema);
  const choose = (choice: string): void => {
    onChange(choice);
    onCommit?.(choice);
  };
  if (kind === 'boolean' && !isOptional) {
    return <Switch aria-label={label} checked={text === 'true'} onChange={(isOn) => choose(String(isOn))} />;
  }
  if (kind === 'boolean' || kind === 'choice') {
    const choices = (kind === 'boolean' ? [true, false] : choicesOf(schema)).map(String);
    const options = choices.map((value) => ({ value, label: labelOf(value) }));
    if (isOptional) options.unshift({ value: '', label: '—' });
    return <Select aria-label={label} value={text} options={options} onChange={choose} className={className} />;
  }
  const field = {
    'aria-label': label,
    value: text,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
    onBlur: () => onCommit?.(text),
  };
  if (kind === 'lines' || kind === 'json') {
    const placeholder = kind === 'lines' ? 'One on each line' : 'JSON';
    const style = clsx('max-h-60 font-mono', className);
    return <Textarea {...field} spellCheck={false} placeholder={placeholder} className={style} />;
  }
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === 'Enter') onCommit?.(text);
  };
  return (
    <Input
      {...field}
      placeholder={props.placeholder}
      trailing={props.trailing}
      inputMode={kind === 'number' ? 'decimal' : 'text'}
      onKeyDown={onKeyDown}
      className={className}
    />
  );
}
