/** What passes between the server and the driver's script in a page. Neither DOM nor Node types belong here. */

/** The function through which a page's sentinel hands the server a `Secret`, as JSON. */
export const SECRET_BINDING = 'berthSecret';

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** One line of an observation. `id` names an element within its document. */
export interface Line {
  depth: number;
  text: string;
  /** The text begins with a role, and is not all the page's own. */
  hasRole?: true;
  id?: number;
  state?: string;
  /** The value of a password, code or card field, which only some callers may see. */
  secret?: string;
  isFrame?: true;
}

export interface Secret {
  name: string;
  value: string;
}

export interface Place {
  url: string;
  /** `null`, as text, in a sandbox. */
  origin: string;
  title: string;
}

/** A document's lines, as a patch to those of the outline before. */
export interface Outline extends Place {
  version: number;
  keepStart: number;
  keepEnd: number;
  lines: Line[];
  onScreen: number[];
  secrets: Secret[];
  isCut: boolean;
  hasModal: boolean;
}

export interface FormFacts {
  method: string;
  action: string;
  isSearch: boolean;
  hasCard: boolean;
  /** It holds a message to write, or a file to attach. */
  hasMessage: boolean;
  showsPrice: boolean;
}

/** What a click or a key would set off. */
export interface Trigger {
  words: string;
  /** Ids, classes and icon names, which tell what a control with no words is for. */
  hints: string;
  /** Where a plain link leads. */
  href?: string;
  /** An HTTP method that the markup declares, as Rails, Turbo and htmx do. */
  method?: string;
  /** The text of the dialog that it answers. */
  question?: string;
  /** It is a button that shows a price, or stands with the fields of a card. */
  takesMoney?: boolean;
  /** The form that it submits. */
  form?: FormFacts;
}

export interface Facts {
  id: number;
  label: string;
  kind: 'line' | 'text' | 'editor' | 'picker' | 'select' | 'toggle' | 'file' | 'frame' | 'other';
  isSecret: boolean;
  isChecked: boolean;
  isEmpty: boolean;
  isReadOnly: boolean;
  isMultiple: boolean;
  isNumeric: boolean;
  /** It can hold the keyboard itself. */
  isFocusable: boolean;
  /** It offers options to choose from. */
  isList: boolean;
  isExpanded: boolean;
  /** The page listens for keys, so it can tell typing from inserted text. */
  hearsKeys: boolean;
  /** The modifier of shortcuts on the system that the page believes it runs on. */
  commandKey: 'Control' | 'Meta';
  onClick?: Trigger | undefined;
}

/** Of the element that has the keyboard. */
export interface Focus extends Facts {
  onEnter: Trigger | undefined;
}

export interface Aim {
  facts: Facts;
  point: Point;
  box: Box;
}

export interface Option {
  id: number;
  /** It is already one of several that are chosen, so a click would take it out. */
  isAmongChosen: boolean;
}

export interface Refusal {
  refused: 'stale' | 'blocked' | 'unfit';
  reason: string;
}

export interface Settled {
  /** What the action started and has not finished. */
  pending: string[];
  /** The input was about to reach another element, and was stopped. */
  missed: boolean;
  /** A link with `download` was followed, which starts no navigation. */
  downloads: boolean;
}

export interface AimOptions {
  /** Hovering and dropping work on disabled elements too. */
  evenDisabled?: boolean;
  /** Lets input reach other elements, as a drag's does. */
  unguarded?: boolean;
}

export interface KeyRules {
  /** A key is stopped unless the element that was checked still has the keyboard. */
  isExact: boolean;
  /** Nothing reaches a field for a password, a code or a card. */
  protectsSecrets: boolean;
}

export interface PageApi {
  place(): Place;
  /** `known` is the version that the caller holds. `reuse` skips unchanged parts that are off screen. */
  outline(known: number, reuse: boolean): Outline;
  inspect(id: number): Facts | Refusal;
  /** Scrolls to an element and waits until it is still and uncovered. Input that would miss it is then stopped. */
  aim(id: number, options: AimOptions): Promise<Aim | Refusal>;
  /** Turns a point and a box within a frame into this document's coordinates. */
  aimThrough(frameId: number, point: Point, box: Box, options: AimOptions): Promise<Aim | Refusal>;
  /** The element at a point, and that point as a frame there would see it. */
  elementAt(point: Point): { id: number; inner: Point } | Refusal;
  focused(): Focus;
  /** Waits until no modal lies over an element. */
  uncovered(id: number): Promise<object | Refusal>;
  /** Gives an element the keyboard. With `protectSecrets`, no text reaches a secret field until `settle`. */
  focus(
    id: number,
    selection: 'all' | 'end' | 'keep',
    protectSecrets: boolean,
  ): Promise<(Facts & { box: Box }) | Refusal>;
  /** Like `watch`, and until `settle` or `liftGuard` holds keys to these rules. With no element, none is expected. */
  guardKeys(id: number | null, rules: KeyRules): void;
  /** Returns whether any input was stopped. */
  liftGuard(): boolean;
  setValue(id: number, value: string): Refusal | null;
  choose(id: number, options: string[]): Refusal | null;
  findOption(id: number, name: string, mayScroll: boolean): Promise<Option | Refusal>;
  reveal(id: number): Refusal | null;
  /** An element's box in the viewport; or, given a box within a frame element, that box's. */
  measure(id: number, mayScroll: boolean, inner?: Box): Box | Refusal;
  viewport(): Box;
  /** Starts to follow what the page does from here on. */
  watch(): void;
  /** With `known`, it then makes the outline too, which saves asking for it. */
  settle(boundMs: number, frames: number, known: number | null): Promise<Settled & { outline?: Outline | undefined }>;
  /** Resolves at the next change to the document, or after `boundMs`. */
  nextChange(boundMs: number): Promise<void>;
  /** Every frame element, seen or not. */
  frames(): number[];
  /** Greys out these elements, and with `secrets` every secret field, until `unmask`. */
  mask(ids: number[], secrets: boolean, known: string[]): Promise<void>;
  unmask(): void;
}
