import type { Protocol } from 'puppeteer-core';
import { copyStart } from '../../../core/index.ts';
import type { StackFrame } from '../../../protocol/browser/browser.ts';

const MAX_STACK_FRAMES = 20;
const MAX_FRAME_URL_CHARACTERS = 2000;

function previewOf({ subtype, description, properties, entries, overflow }: Protocol.Runtime.ObjectPreview): string {
  if (subtype && !['array', 'map', 'set', 'typedarray'].includes(subtype)) return description ?? '';
  const isList = subtype === 'array' || subtype === 'typedarray';
  const parts = entries
    ? entries.map(({ key, value }) => (key ? `${key.description} => ` : '') + value.description)
    : properties.map(
        ({ name, type, value }) => (isList ? '' : `${name}: `) + (type === 'string' ? `"${value}"` : value),
      );
  const inner = [...parts, ...(overflow ? ['…'] : [])].join(', ');
  return isList ? `[${inner}]` : `${description === 'Object' ? '' : `${description} `}{${inner}}`;
}

/** A value as a console shows it on one line. An error's stack is left to `stackInText`. */
export function describeValue(value: Protocol.Runtime.RemoteObject): string {
  if (value.subtype === 'error') return (value.description ?? 'Error').split(/\n\s+at /)[0] ?? '';
  if (value.preview) return previewOf(value.preview);
  return value.description ?? value.unserializableValue ?? String(value.value);
}

/** The arguments of `console.log`, with its format specifiers applied. */
export function describeArguments(args: Protocol.Runtime.RemoteObject[]): string {
  const [first = '', ...rest] = args.map(describeValue);
  const fill = (specifier: string): string => {
    if (specifier === '%%') return '%';
    const value = rest.shift();
    return value === undefined ? specifier : specifier === '%c' ? '' : value;
  };
  const head = args[0]?.type === 'string' && rest.length > 0 ? first.replace(/%[sdifoOc%]/g, fill) : first;
  return [head, ...rest].join(' ');
}

export function stackOf(trace: Protocol.Runtime.StackTrace | undefined): StackFrame[] {
  return (trace?.callFrames ?? [])
    .filter(({ url }) => url && url.length <= MAX_FRAME_URL_CHARACTERS)
    .slice(0, MAX_STACK_FRAMES)
    .map(({ functionName, url, lineNumber, columnNumber }) => ({
      name: copyStart(functionName, MAX_FRAME_URL_CHARACTERS),
      url,
      line: lineNumber + 1,
      column: columnNumber + 1,
    }));
}

/** The frames in the text of an error's `stack`. */
export function stackInText(text: string): StackFrame[] {
  return text
    .split('\n', 200)
    .flatMap((line) => {
      // A copy, since a part of the line would keep the error's whole text in memory.
      const match =
        line.length <= MAX_FRAME_URL_CHARACTERS &&
        /^\s+at (?:(.+?) \()?(\S+):(\d+):(\d+)\)?$/.exec(copyStart(line, line.length));
      return match
        ? [{ name: match[1] ?? '', url: match[2] ?? '', line: Number(match[3]), column: Number(match[4]) }]
        : [];
    })
    .slice(0, MAX_STACK_FRAMES);
}
