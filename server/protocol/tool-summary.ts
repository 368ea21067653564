/** The arguments that say most about a call, in order of preference. */
const TELLING = [
  'command',
  'path',
  'url',
  'query',
  'from',
  'expression',
  'find',
  'message',
  'ref',
  'name',
  'paths',
  'names',
];
const MAX_LENGTH = 200;

/** What a tool call acts on, in one line. */
export function summariseInput(input: Record<string, unknown>): string {
  const value = TELLING.map((key) => input[key]).find((each) => typeof each === 'string' || Array.isArray(each)) ?? '';
  return [value].flat().join(', ').slice(0, MAX_LENGTH).replace(/\s+/g, ' ');
}
