import type { Capability } from './caller.ts';

/** The part of JSON Schema that flags and forms are made from. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  /** In a setting, `model` asks for a way to choose one. */
  format?: string;
  default?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
}

export interface CatalogueEntry {
  name: string;
  description: string;
  capabilities: readonly Capability[];
  readOnly: boolean;
  /** Null when the tool runs until it is cancelled. */
  timeoutMs: number | null;
  inputSchema: JsonSchema;
  outputSchema: JsonSchema;
}

/** The names of the tools that take a `projectId`, and of those among them that need one. */
export interface ProjectArguments {
  takenBy: string[];
  neededBy: string[];
}
