import { messageOf } from '@protocol/result.ts';
import { Fragment, type ReactNode, useEffect, useState } from 'react';
import { Button } from '../../controls/button.tsx';
import { Field, Input } from '../../controls/fields.tsx';
import { type PickItem, type Question, useQuestions } from '../questions.ts';
import DialogFrame from './dialog-frame.tsx';
import { filterItems, Picker } from './picker.tsx';

type Props<Type> = { question: Extract<Question, { type: Type }> };

function Choice({ question: { title, description, choices, answer } }: Props<'choose'>): ReactNode {
  const footer = (
    <>
      <Button onClick={() => answer()}>Cancel</Button>
      {choices.map(({ value, label, variant }, position) => {
        const isLast = position === choices.length - 1;
        return (
          <Button
            key={label}
            variant={variant ?? (isLast ? 'primary' : 'secondary')}
            autoFocus={isLast}
            onClick={() => answer(value)}
          >
            {label}
          </Button>
        );
      })}
    </>
  );
  return <DialogFrame title={title} description={description} footer={footer} onClose={() => answer()} />;
}

function Prompt({ question }: Props<'prompt'>): ReactNode {
  const { title, description, label, confirmLabel = 'OK', validate, answer } = question;
  const [value, setValue] = useState(question.initialValue ?? '');
  const [problem, setProblem] = useState<string>();
  const isMissing = !question.allowEmpty && !value.trim();
  const submit = async (): Promise<void> => {
    const found = await Promise.resolve(value)
      .then(validate ?? (() => undefined))
      .catch(messageOf);
    if (found) setProblem(found);
    else answer(value);
  };

  return (
    <DialogFrame
      {...{ title, description, confirmLabel }}
      canSubmit={!isMissing}
      error={problem}
      onSubmit={submit}
      onClose={() => answer()}
    >
      <Field label={label}>
        <Input
          aria-label={label}
          type={question.isSecret ? 'password' : 'text'}
          placeholder={question.placeholder}
          value={value}
          isInvalid={!!problem}
          onChange={(event) => {
            setValue(event.target.value);
            setProblem(undefined);
          }}
        />
      </Field>
    </DialogFrame>
  );
}

function QuickPick({ question }: Props<'pick'>): ReactNode {
  const { placeholder, items, fromQuery, emptyText = 'Nothing matches.', answer } = question;
  const [query, setQuery] = useState('');
  const [loaded, setLoaded] = useState<{ items: PickItem<unknown>[]; error?: string } | undefined>(
    Array.isArray(items) ? { items } : undefined,
  );
  useEffect(() => {
    Promise.resolve(items).then(
      (all) => setLoaded({ items: all }),
      (error: unknown) => setLoaded({ items: [], error: messageOf(error) }),
    );
  }, [items]);
  const typed = query.trim() ? fromQuery?.(query.trim()) : undefined;
  const all = loaded?.items ?? [];
  const groups = [...new Set(all.map((item) => item.group))];
  const found = filterItems(all, query).sort((a, b) => groups.indexOf(a.group) - groups.indexOf(b.group));
  return (
    <Picker
      label={placeholder}
      placeholder={placeholder}
      query={query}
      onQuery={setQuery}
      items={typed ? [...found, typed] : found}
      isLoading={!loaded}
      emptyText={loaded?.error ?? emptyText}
      onPick={answer}
      onClose={() => answer()}
    />
  );
}

export function QuestionHost(): ReactNode {
  const question = useQuestions(({ questions }) => questions[0]);
  if (question?.type === 'choose') return <Choice key={question.id} question={question} />;
  if (question?.type === 'prompt') return <Prompt key={question.id} question={question} />;
  if (question?.type === 'own') return <Fragment key={question.id}>{question.render(question.answer)}</Fragment>;
  return question && <QuickPick key={question.id} question={question} />;
}
