import type { Fact } from '@protocol/agents/memory.ts';
import clsx from 'clsx';
import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { openPane } from '@/_shell/index.ts';
import {
  Badge,
  Button,
  capitalize,
  confirm,
  formatRelativeTime,
  IconButton,
  SettingsRow,
  SettingsSection,
  tryTo,
} from '@/_ui/index.ts';

const PAGE = 200;
const LINK = 'rounded-sm text-left text-accent-text hover:underline';

export const sentenceOf = ({ subject, relation, object }: Fact): string => `${subject} ${relation} ${object}`;

export function ConversationLink({ agentId, title }: { agentId: string; title: string }): ReactNode {
  const open = (): unknown => openPane({ kind: 'agent', key: agentId, title, placement: 'beside' });
  return (
    <button type="button" className={LINK} onClick={open}>
      {title}
    </button>
  );
}

interface FactListProps {
  facts: Fact[];
  /** The things that facts are about, in lower case. An object that is one of them links to it. */
  subjects: Set<string>;
  onEdit(fact: Fact): void;
  onFollow(thing: string): void;
}

function FactRow({ fact, subjects, onEdit, onFollow }: Omit<FactListProps, 'facts'> & { fact: Fact }): ReactNode {
  const { factId, kind, relation, object, source, supersededBy, createdAt } = fact;
  const description = sentenceOf(fact);
  const remove = async (): Promise<void> => {
    if (await confirm({ title: 'Delete this fact?', description, confirmLabel: 'Delete', isDanger: true }))
      await call('memory_delete', { factId });
  };
  return (
    <SettingsRow
      title={
        <>
          <span className={clsx(supersededBy && 'text-muted line-through')}>
            <span className="font-normal text-muted">{relation} </span>
            {subjects.has(object.toLowerCase()) ? (
              <button type="button" className={LINK} onClick={() => onFollow(object)}>
                {object}
              </button>
            ) : (
              object
            )}
          </span>
          <Badge tone={kind === 'decision' && !supersededBy ? 'accent' : 'neutral'}>
            {supersededBy ? 'Superseded' : capitalize(kind)}
          </Badge>
        </>
      }
      description={
        <>
          {source ? <ConversationLink {...source} /> : 'Added by you'} · {formatRelativeTime(createdAt)}
          {source?.quote && ` · “${source.quote}”`}
        </>
      }
    >
      <IconButton icon={Pencil} label={`Edit: ${description}`} onClick={() => onEdit(fact)} />
      <IconButton icon={Trash2} label={`Delete: ${description}`} onClick={() => tryTo('delete the fact', remove)} />
    </SettingsRow>
  );
}

/** The graph, as each thing with the edges that leave it. */
export function FactList({ facts, ...rest }: FactListProps): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const things = new Map<string, Fact[]>();
  for (const fact of facts.slice(0, shown)) {
    const key = fact.subject.toLowerCase();
    things.set(key, [...(things.get(key) ?? []), fact]);
  }
  return (
    <>
      {[...things].map(([key, about]) => (
        <SettingsSection key={key} title={about[0]?.subject ?? key}>
          {about.map((fact) => (
            <FactRow key={fact.factId} fact={fact} {...rest} />
          ))}
        </SettingsSection>
      ))}
      {facts.length > shown && <Button onClick={() => setShown(shown + PAGE)}>Show older facts</Button>}
    </>
  );
}
