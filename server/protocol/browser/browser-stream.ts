import * as z from 'zod';

const Coordinate = z.number().min(-1e6).max(1e6);
const Point = { x: Coordinate, y: Coordinate };
/** CDP's bits: Alt 1, Control 2, Meta 4, Shift 8. */
const modifiers = z.int().min(0).max(15);
const Label = z.string().max(64);

/** What a pane sends on its stream, as JSON. Points are in the pixels of the page's viewport. */
export const PaneMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ack') }),
  z.object({
    type: z.literal('view'),
    width: z.int().min(1).max(8192),
    height: z.int().min(1).max(8192),
    pixelRatio: z.number().min(0.1).max(10),
    prefersDark: z.boolean(),
    isMac: z.boolean(),
    /** A native view shows the page for now, so the pane needs no pictures. */
    isNative: z.boolean().optional(),
  }),
  z.object({
    type: z.literal('mouse'),
    action: z.enum(['mousePressed', 'mouseReleased', 'mouseMoved']),
    ...Point,
    button: z.enum(['none', 'left', 'middle', 'right', 'back', 'forward']),
    buttons: z.int().min(0).max(63),
    clickCount: z.int().min(0).max(1000),
    modifiers,
  }),
  z.object({ type: z.literal('wheel'), ...Point, deltaX: Coordinate, deltaY: Coordinate, modifiers }),
  z.object({
    type: z.literal('touch'),
    action: z.enum(['touchStart', 'touchMove', 'touchEnd', 'touchCancel']),
    points: z.array(z.object({ id: z.int(), ...Point })).max(16),
  }),
  z.object({
    type: z.literal('key'),
    isDown: z.boolean(),
    key: Label,
    code: Label,
    keyCode: z.int(),
    location: z.int(),
    isRepeat: z.boolean(),
    /** What the key types, if anything. */
    text: Label,
    modifiers,
  }),
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('compose'), text: z.string() }),
  z.object({ type: z.literal('edit'), command: z.enum(['copy', 'cut', 'selectAll']) }),
  z.object({
    type: z.literal('paste'),
    text: z.string(),
    html: z.string(),
    files: z.array(z.object({ name: z.string(), mimeType: z.string(), base64: z.string() })),
  }),
  /** The answer to a `select`, `picker` or `suggestions` notice. */
  z.object({ type: z.literal('choose'), value: z.string() }),
  z.object({ type: z.literal('find'), text: z.string().max(1000), step: z.int().min(-1).max(1) }),
]);
export type PaneMessage = z.infer<typeof PaneMessage>;

const Text = z.string().max(10_000);
const Choice = z.object({ value: Text, label: Text, group: Text, isDisabled: z.boolean(), isSelected: z.boolean() });
export type Choice = z.infer<typeof Choice>;

/** What a page would show outside its own picture. It comes from the page's process, so it is checked. */
export const PageNotice = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hover'), cursor: z.string().regex(/^[a-z-]+$/), tooltip: Text, link: Text }),
  z.object({ type: z.literal('select'), choices: z.array(Choice) }),
  z.object({ type: z.literal('suggestions'), choices: z.array(Choice) }),
  z.object({
    type: z.literal('picker'),
    kind: z.enum(['date', 'time', 'datetime-local', 'month', 'week', 'color']),
    ...{ value: Text, min: Text, max: Text, step: Text },
  }),
  z.object({ type: z.literal('invalid'), message: Text }),
  z.object({ type: z.literal('menu'), link: Text, image: Text, hasSelection: z.boolean(), isEditable: z.boolean() }),
  z.object({ type: z.literal('copy'), text: z.string(), html: z.string() }),
  z.object({ type: z.literal('focus'), isEditable: z.boolean() }),
  z.object({ type: z.literal('found'), index: z.int(), count: z.int() }),
]);
export type PageNotice = z.infer<typeof PageNotice>;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A notice as the pane gets it, with the place of the element that it is about. */
export type PlacedNotice = PageNotice & { box?: Box | undefined };
