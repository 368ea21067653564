import { useState } from 'react';

interface Binding {
  value: string;
  spellCheck: false;
  onChange(event: { target: { value: string } }): void;
}

/** A form's texts, and the props that bind a control to one of them. */
export function useFields<Name extends string>(
  initial: Record<Name, string>,
): [Record<Name, string>, (name: Name) => Binding] {
  const [fields, setFields] = useState(initial);
  return [
    fields,
    (name) => ({
      value: fields[name],
      spellCheck: false,
      onChange: ({ target: { value } }) => setFields((now) => ({ ...now, [name]: value })),
    }),
  ];
}
