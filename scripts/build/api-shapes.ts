import type * as Api from '../../server/api.ts';
import type { JsonSchema } from '../../server/protocol/catalogue.ts';

/** A type with its named parts replaced by their members, down to a depth that also ends recursive ones. */
type Plain<Type, Depth extends unknown[] = []> = Depth['length'] extends 9
  ? unknown
  : Type extends readonly unknown[]
    ? { [Index in keyof Type]: Plain<Type[Index], [...Depth, 0]> }
    : Type extends object
      ? keyof JsonSchema extends KnownKeys<Type>
        ? { [keyword: string]: unknown }
        : Members<Type, Depth>
      : Type;
type KnownKeys<Type> = string extends keyof Type ? never : keyof Type;
type Members<Type, Depth extends unknown[]> = { [Key in keyof Type]: Plain<Type[Key], [...Depth, 0]> } & {};

export type ToolShapes = Plain<Api.ToolShapes>;
export type Collections = Plain<Api.Collections>;
export type Channels = Plain<Api.Channels>;
