import * as z from 'zod';
import { type Core, defineTool } from '../../core/index.ts';
import { Nothing } from '../../protocol/schemas.ts';
import type { SettingEntry } from '../../protocol/settings.ts';

const Key = z.string().max(200).describe('The setting, as in editor.fontSize');

export function createSettings({ settings }: Core) {
  const tools = {
    settings_list: defineTool({
      description: 'List every setting with its value.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ settings: z.array(z.custom<SettingEntry>()) }),
      run: () => ({ settings: settings.entries.values() }),
    }),
    settings_get: defineTool({
      description: 'Read one setting.',
      capabilities: ['owner', 'read'],
      input: z.object({ key: Key }),
      output: z.object({ value: z.unknown() }),
      run: ({ key }) => ({ value: settings.entry(key).value }),
    }),
    settings_set: defineTool({
      description: 'Change one setting.',
      capabilities: ['owner'],
      input: z.object({ key: Key, value: z.unknown().describe('Its new value') }),
      output: Nothing,
      run: async ({ key, value }) => {
        await settings.set(key, value);
        return {};
      },
    }),
    settings_reset: defineTool({
      description: 'Put one setting back to its default.',
      capabilities: ['owner'],
      input: z.object({ key: Key }),
      output: Nothing,
      run: async ({ key }) => {
        await settings.reset(key);
        return {};
      },
    }),
  };
  return { tools, topics: { settings: settings.entries } };
}
