import type { Rule } from '@protocol/models/policies.ts';
import { DAY_NAMES } from '@protocol/models/policy-rules.ts';
import type { ReactNode } from 'react';
import { Checkbox, capitalize, Field, Input, linesOf, type Option, Select, Textarea } from '@/_ui/index.ts';

/** Each kind of rule, with what a new one starts as. */
export const RULES: { label: string; rule: Rule }[] = [
  { label: 'Secrets', rule: { kind: 'secrets' } },
  { label: 'Personal data', rule: { kind: 'personal' } },
  { label: 'A pattern of your own', rule: { kind: 'pattern', pattern: '' } },
  { label: 'Allowed models', rule: { kind: 'models', allow: [] } },
  { label: 'Local models only', rule: { kind: 'local-only' } },
  { label: 'Rate limit', rule: { kind: 'rate', calls: 60, per: 'minute' } },
  { label: 'Allowed hours', rule: { kind: 'hours', from: '08:00', to: '20:00' } },
  { label: 'Budget', rule: { kind: 'budget', unit: 'tokens', amount: 1_000_000, period: 'day' } },
];

const EXPLANATIONS = {
  secrets:
    'Private keys, well-known kinds of API key, passwords in URLs, and random values assigned to names such as token or secret.',
  personal:
    'Email addresses, phone numbers, card numbers, IBANs and US social security numbers. Names and street addresses are not recognised.',
  'local-only': 'A provider is local when Berth reaches it over loopback.',
};

function optionsOf<Value extends string>(...values: Value[]): Option<Value>[] {
  return values.map((value) => ({ value, label: capitalize(value) }));
}

function Amount({
  label,
  value,
  onChange,
}: {
  label: string;
  value: number;
  onChange(value: number): void;
}): ReactNode {
  return (
    <Field label={label} className="flex-1">
      <Input
        type="number"
        required
        min={0}
        step="any"
        defaultValue={value}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
    </Field>
  );
}

export function RuleFields({ rule, onChange }: { rule: Rule; onChange(rule: Rule): void }): ReactNode {
  switch (rule.kind) {
    case 'pattern':
      return (
        <>
          <Field label="Regular expression" hint="In JavaScript's syntax.">
            <Input
              required
              className="font-mono"
              value={rule.pattern}
              onChange={(event) => onChange({ ...rule, pattern: event.target.value })}
            />
          </Field>
          <Checkbox
            label="Ignore case"
            checked={rule.ignoreCase ?? false}
            onChange={(ignoreCase) => onChange({ ...rule, ignoreCase })}
          />
        </>
      );
    case 'models':
      return (
        <Field label="Models" hint="One a line, as provider/model. A * stands for anything.">
          <Textarea
            required
            className="font-mono"
            defaultValue={rule.allow.join('\n')}
            onChange={(event) =>
              onChange({
                ...rule,
                allow: linesOf(event.target.value),
              })
            }
          />
        </Field>
      );
    case 'rate':
      return (
        <div className="flex gap-3">
          <Amount label="Calls" value={rule.calls} onChange={(calls) => onChange({ ...rule, calls })} />
          <Field label="In a" className="flex-1">
            <Select
              value={rule.per}
              options={optionsOf('minute', 'hour')}
              onChange={(per) => onChange({ ...rule, per })}
            />
          </Field>
        </div>
      );
    case 'hours': {
      const days = rule.days ?? [...DAY_NAMES.keys()];
      return (
        <>
          <div className="flex gap-3">
            {(['from', 'to'] as const).map((end) => (
              <Field
                key={end}
                label={capitalize(end)}
                className="flex-1"
                hint={end === 'from' && "In the server's time zone."}
              >
                <Input
                  type="time"
                  required
                  value={rule[end]}
                  onChange={(event) => onChange({ ...rule, [end]: event.target.value })}
                />
              </Field>
            ))}
          </div>
          <div className="flex flex-wrap gap-x-4 gap-y-1">
            {DAY_NAMES.map((name, day) => (
              <Checkbox
                key={name}
                label={name}
                checked={days.includes(day)}
                onChange={(isOn) =>
                  onChange({ ...rule, days: isOn ? [...days, day].sort() : days.filter((each) => each !== day) })
                }
              />
            ))}
          </div>
        </>
      );
    }
    case 'budget':
      return (
        <div className="flex gap-3">
          <Amount label="Amount" value={rule.amount} onChange={(amount) => onChange({ ...rule, amount })} />
          <Field label="Of" className="flex-1">
            <Select
              value={rule.unit}
              options={optionsOf('tokens', 'money')}
              onChange={(unit) => onChange({ ...rule, unit })}
            />
          </Field>
          <Field label="Each" className="flex-1">
            <Select
              value={rule.period}
              options={optionsOf('day', 'week', 'month')}
              onChange={(period) => onChange({ ...rule, period })}
            />
          </Field>
        </div>
      );
    default:
      return <p className="text-muted text-sm">{EXPLANATIONS[rule.kind]}</p>;
  }
}
