import type * as z from 'zod';
import type { createFeatures } from './bootstrap.ts';
import type { Channel, Collection } from './core/index.ts';
import type { createRouter, ShapesOf } from './transports/trpc/router.ts';

type Features = Awaited<ReturnType<typeof createFeatures>>;
type Tools = Features['tools'];
type Topics = Features['topics'];

export type AppRouter = ReturnType<typeof createRouter<Tools>>;

export type ToolName = keyof Tools;
export type ToolInput<Name extends ToolName> = z.input<Tools[Name]['input']>;
export type ToolOutput<Name extends ToolName> = z.output<Tools[Name]['output']>;

/** Each tool's input and output, and whether it is read-only. */
export type ToolShapes = ShapesOf<Tools>;

/** Each collection's name, with the type of its items. */
export type Collections = {
  [Name in keyof Topics as 'values' extends keyof Topics[Name] ? Name : never]: Topics[Name] extends Collection<
    infer Item
  >
    ? Item
    : never;
};

/** Each channel's name, with the type of its events. */
export type Channels = {
  [Name in keyof Topics as 'emit' extends keyof Topics[Name] ? Name : never]: Topics[Name] extends Channel<infer Event>
    ? Event
    : never;
};
