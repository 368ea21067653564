import fc from 'fast-check';

/** JSON Schema, as far as the catalogue uses it. */
export interface Schema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  description?: string;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
}

export interface Values {
  /** The only values that an argument ever gets, since another could reach beyond the test. With none it is left out. */
  fixed(name: string, schema: Schema): unknown[] | undefined;
  /** Real ids and names, which an argument gets most of the time. */
  real(name: string): unknown[] | undefined;
  /** Arguments that are always given, since their default lies beyond the test. */
  isNeeded(name: string): boolean;
}

/** None of these is a host, an absolute path or a program, and none climbs out of a folder. */
const ODD_TEXTS = [
  ...[
    '',
    ' ',
    '.',
    'one',
    'a b',
    'a\nb',
    'a\0b',
    'é😀',
    '\ud800',
    '\u202e',
    '-x',
    '--fuzz',
    '*',
    '[',
    '(',
    '\\',
    '%',
    "'",
  ],
  ...['__proto__', 'constructor', 'toString', 'null', '0', '-1', '{', '$&', 'a/b/', 'x'.repeat(300)],
];
const MAX_TEXT = 20_000;

function numbers({ minimum = -1, maximum = 2 ** 53 - 1, type }: Schema): fc.Arbitrary<number> {
  const edges = [minimum, maximum, 0, 2 ** 31, 2 ** 32, type === 'number' ? 0.5 : 100];
  const fits = (number: number): boolean => number >= minimum && number <= maximum;
  return fc.oneof(fc.constantFrom(...edges.filter(fits)), fc.constantFrom(...[1, 1, 2, 3, minimum].filter(fits)));
}

function objects(schema: Schema, values: Values, depth: number): fc.Arbitrary<unknown> {
  const { properties, additionalProperties: rest, required = [] } = schema;
  if (!properties) {
    const keys = fc.constantFrom('FUZZ', 'e1', '', 'a=b', 'a\0b', 'é😀', '__proto__', 'constructor');
    return fc.dictionary(keys, argumentsFor(typeof rest === 'object' ? rest : {}, values, '', depth + 1), {
      maxKeys: 2,
    });
  }
  const names = Object.keys(properties).filter((name) => values.fixed(name, properties[name])?.length !== 0);
  return fc.record(
    Object.fromEntries(names.map((name) => [name, argumentsFor(properties[name], values, name, depth + 1)])),
    { requiredKeys: names.filter((name) => required.includes(name) || values.isNeeded(name)) },
  );
}

/** Values that mostly fit a schema, so that they reach the handler, and that lie at its edges. */
export function argumentsFor(schema: Schema, values: Values, name = '', depth = 0): fc.Arbitrary<unknown> {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((each) => argumentsFor(each, values, name, depth)));
  if (schema.type === 'array')
    return depth > 6
      ? fc.constant([])
      : fc.array(argumentsFor(schema.items ?? {}, values, name, depth + 1), { maxLength: 3 });
  if (schema.type === 'boolean') return fc.boolean();
  const fixed = values.fixed(name, schema);
  if (fixed) return fc.constantFrom(...fixed);
  if (schema.enum || 'const' in schema) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (schema.type === 'object') return objects(schema, values, depth);
  const texts = fc.constantFrom(...ODD_TEXTS, 'y'.repeat(Math.min(schema.maxLength ?? MAX_TEXT, MAX_TEXT)));
  const isNumber = schema.type === 'integer' || schema.type === 'number';
  const anything = fc.oneof(texts, fc.constantFrom(null, true, 0, 1, -1, 1e308, [], [[]], {}, { a: null }));
  const odd = isNumber ? numbers(schema) : schema.type === 'string' ? texts : anything;
  const real = values.real(name)?.filter((value) => typeof value === (isNumber ? 'number' : 'string'));
  const weight = /Ids?$/.test(name) ? 12 : 2;
  return real?.length ? fc.oneof({ arbitrary: fc.constantFrom(...real), weight }, odd) : odd;
}
