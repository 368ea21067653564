import type { JsonSchema } from './catalogue.ts';

export interface SettingEntry {
  /** `<section>.<name>`, as in `editor.autoSave`. */
  key: string;
  title: string;
  description: string;
  schema: JsonSchema;
  defaultValue: unknown;
  value: unknown;
}
