import type { CatalogueEntry } from '@protocol/catalogue.ts';
import type { ToolProgress, ToolResult } from '@protocol/result.ts';
import { Play } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { attempt } from '@/_client/index.ts';
import { currentContext } from '@/_shell/index.ts';
import { Badge, Button, confirm, Field, formatDuration, fromText, kindOf, SchemaControl, toText } from '@/_ui/index.ts';
import { JsonView } from './json-view.tsx';

const MAX_OUTPUT_LENGTH = 20_000;

function initialTexts({ inputSchema: { properties = {}, required = [] } }: CatalogueEntry): Record<string, string> {
  const { projectId, spaceId } = currentContext();
  const known: Record<string, unknown> = { projectId, spaceId };
  return Object.fromEntries(
    Object.entries(properties).map(([name, schema]) => [
      name,
      toText(schema, (required.includes(name) ? known[name] : undefined) ?? schema.default),
    ]),
  );
}

/** An empty field is left out, unless the tool requires text there. */
function argumentsOf(
  { inputSchema: { properties = {}, required = [] } }: CatalogueEntry,
  texts: Record<string, string>,
): object {
  return Object.fromEntries(
    Object.entries(properties)
      .filter(([name, schema]) => texts[name] || (required.includes(name) && kindOf(schema) === 'text'))
      .map(([name, schema]) => [name, fromText(schema, texts[name] ?? '')]),
  );
}

export function ToolRunner({ tool }: { tool: CatalogueEntry }): ReactNode {
  const { name, description, capabilities, inputSchema } = tool;
  const [texts, setTexts] = useState(() => initialTexts(tool));
  const [running, setRunning] = useState<AbortController>();
  const [output, setOutput] = useState('');
  const [outcome, setOutcome] = useState<{ result: ToolResult; durationMs: number }>();
  const runRow = useRef<HTMLDivElement>(null);
  useEffect(() => () => running?.abort(), [running]);
  useEffect(() => {
    if (outcome) runRow.current?.scrollIntoView({ block: 'start' });
  }, [outcome]);

  const onProgress = ({ message, output: more = '' }: ToolProgress): void =>
    setOutput((before) => `${before}${more}${message ? `${message}\n` : ''}`.slice(-MAX_OUTPUT_LENGTH));
  const run = async (): Promise<void> => {
    const question = { title: `Run ${name}?`, description, confirmLabel: 'Run', isDanger: true };
    if (capabilities.includes('destructive') && !(await confirm(question))) return;
    const controller = new AbortController();
    const startedAt = performance.now();
    setRunning(controller);
    setOutput('');
    setOutcome(undefined);
    const result = await attempt(name, argumentsOf(tool, texts), { signal: controller.signal, onProgress });
    setOutcome({ result, durationMs: performance.now() - startedAt });
    setRunning(undefined);
  };

  const result = outcome?.result;
  return (
    <form
      aria-label={name}
      className="flex min-w-0 flex-1 flex-col gap-4 overflow-y-auto p-5 *:shrink-0"
      onSubmit={(event) => {
        event.preventDefault();
        void run();
      }}
    >
      <div>
        <div className="flex flex-wrap items-center gap-1.5">
          <h2 className="mr-1 font-mono font-semibold text-lg">{name}</h2>
          {capabilities.map((capability) => (
            <Badge key={capability} tone={capability === 'destructive' ? 'danger' : 'neutral'}>
              {capability}
            </Badge>
          ))}
        </div>
        <p className="mt-1 text-muted">{description}</p>
      </div>
      {Object.entries(inputSchema.properties ?? {}).map(([field, schema]) => (
        <Field
          key={field}
          label={inputSchema.required?.includes(field) ? field : `${field} (optional)`}
          hint={schema.description}
          className="max-w-140"
        >
          <SchemaControl
            isOptional
            label={field}
            schema={schema}
            text={texts[field] ?? ''}
            onChange={(text) => setTexts({ ...texts, [field]: text })}
          />
        </Field>
      ))}
      <div ref={runRow} className="flex scroll-mt-5 items-center gap-2">
        <Button type="submit" variant="primary" icon={Play} isBusy={!!running}>
          Run tool
        </Button>
        {running && <Button onClick={() => running.abort()}>Cancel</Button>}
        <span role="status" className="flex items-center gap-2 text-faint text-sm">
          {result && <Badge tone={result.ok ? 'success' : 'danger'}>{result.ok ? 'ok' : result.error.code}</Badge>}
          {outcome && formatDuration(outcome.durationMs)}
        </span>
      </div>
      {output && <pre className="wrap-anywhere whitespace-pre-wrap text-muted text-sm">{output}</pre>}
      {result?.ok && <JsonView label="Result" value={result.content} className="rounded-lg border bg-inset" />}
      {result?.ok === false && <p className="wrap-anywhere text-danger">{result.error.message}</p>}
    </form>
  );
}
