import * as z from 'zod';
import { ToolError } from '../../../protocol/result.ts';
import { reach } from '../actions/aim.ts';
import { check, fill, select } from '../actions/forms.ts';
import { press, typeInto } from '../actions/keyboard.ts';
import { click, clickPoint, drag, hover, scroll } from '../actions/pointer.ts';
import { waitFor } from '../actions/wait.ts';
import type { Visit } from '../tab/visit.ts';
import { Ref, Script, Words } from './schemas.ts';

const MAX_FIELDS = 100;
const Text = z.string().max(1_000_000);

/** Something done in a page: a tool of its own, and a step of a batch. */
export interface Step<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  shape: Shape;
  run(visit: Visit, input: z.output<z.ZodObject<Shape>>): Promise<void>;
}

function step<Shape extends z.ZodRawShape>(description: string, shape: Shape, run: Step<Shape>['run']): Step<Shape> {
  return { description, shape, run };
}

export const STEPS = {
  click: step(
    'Click an element, or a point. Like every action, it waits for the effect and returns what changed.',
    {
      ref: Ref.optional(),
      x: z.number().optional().describe('In the viewport'),
      y: z.number().optional().describe('With x'),
      double: z.boolean().optional().describe('Twice'),
      button: z.enum(['left', 'right']).optional().describe('Button'),
      modifier: z.enum(['Shift', 'Control', 'Alt', 'Meta']).optional().describe('Key held'),
    },
    async (visit, { ref, x, y, ...options }) => {
      if (ref && x === undefined && y === undefined) return click(visit, await reach(visit, ref), options);
      if (!ref && x !== undefined && y !== undefined) return clickPoint(visit, { x, y }, options);
      throw new ToolError('VALIDATION_ERROR', 'Give either a ref, or both x and y.');
    },
  ),
  type: step(
    "Replace a field's or editor's text.",
    {
      ref: Ref,
      text: Text.describe('Text'),
      append: z.boolean().optional().describe('Keep what is there'),
      submit: z.boolean().optional().describe('Then press Enter'),
    },
    async (visit, { ref, text, append, submit }) => {
      await typeInto(visit, await reach(visit, ref), text, append);
      if (submit) await press(visit, 'Enter');
    },
  ),
  fill: step(
    'Set many fields at once.',
    {
      fields: z
        .record(z.string(), z.union([Text, z.boolean()]))
        .refine((fields) => Object.keys(fields).length <= MAX_FIELDS, `Give at most ${MAX_FIELDS} fields`)
        .describe('By ref: text, an option, or true/false'),
    },
    (visit, { fields }) => fill(visit, fields),
  ),
  select: step(
    'Choose in a select or combobox.',
    { ref: Ref, option: z.union([z.string().max(1000), z.array(Words).max(MAX_FIELDS)]).describe('Label or value') },
    async (visit, { ref, option }) => select(visit, await reach(visit, ref), [option].flat()),
  ),
  check: step(
    'Set a checkbox, radio or switch.',
    { ref: Ref, checked: z.boolean().default(true).describe('State') },
    async (visit, { ref, checked }) => check(visit, await reach(visit, ref), checked),
  ),
  press: step(
    'Press keys.',
    { keys: Words.describe('As in "Control+a Delete Enter"'), ref: Ref.optional().describe('Focus this first') },
    (visit, { keys, ref }) => press(visit, keys, ref),
  ),
  hover: step('Move the pointer onto an element.', { ref: Ref }, (visit, { ref }) => hover(visit, ref)),
  scroll: step(
    'Scroll the page or an element. A ref alone is scrolled into view.',
    {
      ref: Ref.optional(),
      direction: z.enum(['down', 'up', 'left', 'right']).optional().describe('Way'),
      pixels: z.number().positive().optional().describe('Default: a screen'),
    },
    (visit, { ref, direction, pixels }) => scroll(visit, ref, direction ?? (pixels ? 'down' : undefined), pixels),
  ),
  drag: step('Drag one element onto another.', { ref: Ref, to: Ref }, (visit, { ref, to }) => drag(visit, ref, to)),
  wait: step(
    'Wait for text or a condition; with neither, for the page to load.',
    {
      text: Words.optional().describe('To appear'),
      gone: Words.optional().describe('To vanish'),
      condition: Script.optional().describe('JavaScript'),
      seconds: z.number().min(0).max(120).optional().describe('Default 10'),
    },
    waitFor,
  ),
};

export type StepName = keyof typeof STEPS;
