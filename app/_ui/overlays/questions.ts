import type { ReactNode } from 'react';
import { create } from 'zustand';

interface Wording {
  title: string;
  description?: ReactNode;
}

export interface ChooseOptions<Value> extends Wording {
  /** Buttons after Cancel. The last one has the focus. */
  choices: { value: Value; label: string; variant?: 'primary' | 'secondary' | 'danger' }[];
}

export interface PromptOptions extends Wording {
  /** Drawn above the field. */
  label: string;
  initialValue?: string | undefined;
  placeholder?: string;
  confirmLabel?: string;
  isSecret?: boolean;
  allowEmpty?: boolean;
  /** Returns what is wrong with the value, if anything. */
  validate?(value: string): string | undefined | Promise<string | undefined>;
}

export interface PickItem<Value> {
  value: Value;
  label: string;
  /** Dimmed, after the label. */
  detail?: string | undefined;
  icon?: ReactNode;
  /** At the end of the row. */
  hint?: ReactNode;
  /** The heading that it is listed under. */
  group?: string | undefined;
}

export interface PickOptions<Value> {
  /** Also the accessible name. */
  placeholder: string;
  items: PickItem<Value>[] | Promise<PickItem<Value>[]>;
  /** An item made from what is typed, such as "Create branch x". */
  fromQuery?(query: string): PickItem<Value> | undefined;
  emptyText?: string;
}

type Asked =
  | ({ type: 'choose' } & ChooseOptions<unknown>)
  | ({ type: 'prompt' } & PromptOptions)
  | ({ type: 'pick' } & PickOptions<unknown>)
  | { type: 'own'; render(answer: (value?: unknown) => void): ReactNode };

export type Question = Asked & { id: number; answer(value?: unknown): void };

/** Questions wait their turn: the first is on screen. */
export const useQuestions = create<{ questions: Question[] }>(() => ({ questions: [] }));
let lastId = 0;

function ask<Value>(asked: Asked): Promise<Value | undefined> {
  const id = ++lastId;
  return new Promise((resolve) => {
    const answer = (value?: unknown): void => {
      useQuestions.setState(({ questions }) => ({ questions: questions.filter((each) => each.id !== id) }));
      resolve(value as Value | undefined);
    };
    useQuestions.setState(({ questions }) => ({ questions: [...questions, { ...asked, id, answer }] }));
  });
}

/** A question with several answers, such as Save and Don't save. Undefined when cancelled. */
export function choose<const Value>(options: ChooseOptions<Value>): Promise<Value | undefined> {
  return ask({ type: 'choose', ...options });
}

export async function confirm(options: Wording & { confirmLabel?: string; isDanger?: boolean }): Promise<boolean> {
  const { confirmLabel = 'OK', isDanger, ...wording } = options;
  const variant = isDanger ? 'danger' : 'primary';
  return (await choose({ ...wording, choices: [{ value: true, label: confirmLabel, variant }] })) ?? false;
}

/** Undefined when cancelled. */
export function prompt(options: PromptOptions): Promise<string | undefined> {
  return ask({ type: 'prompt', ...options });
}

/** A question that draws its own dialog. The first answer counts, and none means that it was cancelled. */
export function askInDialog<Value>(render: (answer: (value?: Value) => void) => ReactNode): Promise<Value | undefined> {
  return ask({ type: 'own', render });
}

/** A filterable list. Undefined when cancelled. */
export function quickPick<Value>(options: PickOptions<Value>): Promise<Value | undefined> {
  return ask({ type: 'pick', ...options });
}
