import * as z from 'zod';

/** What the script in the page can tell of a picked element. */
export const ElementFacts = z.object({
  url: z.string(),
  tag: z.string(),
  label: z.string(),
  selector: z.string(),
  html: z.string(),
  styles: z.record(z.string(), z.string()),
  component: z.string().nullable(),
  /** Where the framework says that it was written. A line of 0 means that it names only the file. */
  file: z.object({ url: z.string(), line: z.int(), column: z.int() }).nullable(),
  /** Stacks from where it, and then each component around it, was made. */
  stacks: z.array(z.string()),
  /** Its attribute values and text, to find it by in a file. */
  words: z.array(z.string()),
});
export type ElementFacts = z.infer<typeof ElementFacts>;

/** How a test finds an element. The role and name are given only where they single it out. */
const Target = z.object({
  css: z.string().max(2000),
  named: z.object({ role: z.string().max(50), name: z.string().max(200) }).optional(),
  /** The origin and path of the frame that holds it. */
  frame: z.string().max(2000).optional(),
});
export type Target = z.infer<typeof Target>;

/** A point, measured from an element's top left corner. */
const Spot = z.object({ target: Target, x: z.number(), y: z.number() });
export type Spot = z.infer<typeof Spot>;

/** A file's content, which follows its step since it takes time to read. */
export const FileContent = z.object({ name: z.string(), base64: z.base64().max(400_000) });

export const PageStep = z.discriminatedUnion('action', [
  z.object({
    action: z.enum(['click', 'doubleClick', 'rightClick', 'hover']),
    target: Target,
    held: z.array(z.enum(['Control', 'Alt', 'Meta', 'Shift'])).optional(),
  }),
  Spot.extend({ action: z.literal('drag'), to: Spot }),
  z.object({
    action: z.literal('upload'),
    target: Target,
    files: z.array(FileContent.partial({ base64: true })).max(1000),
  }),
  z.object({ action: z.literal('fill'), target: Target, text: z.string(), isSecret: z.boolean() }),
  z.object({ action: z.literal('select'), target: Target, values: z.array(z.string()) }),
  z.object({ action: z.literal('press'), target: Target, keys: z.array(z.string().max(30)).min(1).max(5) }),
]);
export type PageStep = z.infer<typeof PageStep>;

/** `popup` counts the popups from 1 in the order that they opened. Without it, the step is in the tab itself. */
export type Step = { popup?: number | undefined } & (
  | PageStep
  | { action: 'goto' | 'expectUrl'; url: string }
  | { action: 'expectTitle'; title: string }
  | { action: 'dialog'; accept: boolean; text: string }
);

export interface Recording {
  viewport: { width: number; height: number };
  steps: Step[];
}
