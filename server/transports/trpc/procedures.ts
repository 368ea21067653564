import type { TRPCMutationProcedure, TRPCQueryProcedure } from '@trpc/server';

export interface ToolShape {
  input: unknown;
  output: unknown;
  isQuery: boolean;
}

type Definition<Shape extends ToolShape> = {
  // biome-ignore lint/suspicious/noConfusingVoidType: tRPC makes the argument optional when its type admits void
  input: Record<never, never> extends Shape['input'] ? Shape['input'] | void : Shape['input'];
  output: Shape['output'];
  meta: object;
};

/** One procedure for each tool: a query if it only reads, else a mutation. */
export type Procedures<Shapes extends Record<keyof Shapes, ToolShape>> = {
  [Name in keyof Shapes]: Shapes[Name]['isQuery'] extends true
    ? TRPCQueryProcedure<Definition<Shapes[Name]>>
    : TRPCMutationProcedure<Definition<Shapes[Name]>>;
};
