import { CaseSensitive, ChevronRight, EyeOff, ListFilter, Regex, ReplaceAll, WholeWord } from 'lucide-react';
import type { ComponentProps, ReactNode, Ref } from 'react';
import { type Icon, IconButton, Input } from '@/_ui/index.ts';
import type { SearchForm } from './form.ts';

interface SearchFieldsProps {
  form: SearchForm;
  queryRef: Ref<HTMLInputElement>;
  isInvalid: boolean;
  onChange(changes: Partial<SearchForm>): void;
  onSearch(): void;
  onEnterResults(): void;
  /** Undefined while there is nothing to replace. */
  onReplaceAll: (() => unknown) | undefined;
}

type Key<Value> = { [Name in keyof SearchForm]: SearchForm[Name] extends Value ? Name : never }[keyof SearchForm];

export function SearchFields(props: SearchFieldsProps): ReactNode {
  const { form, queryRef, isInvalid, onChange, onSearch, onEnterResults, onReplaceAll } = props;
  const toggle = (key: Key<boolean>, icon: Icon, label: string): ReactNode => (
    <IconButton
      size="xs"
      icon={icon}
      label={label}
      isPressed={form[key]}
      onClick={() => onChange({ [key]: !form[key] })}
    />
  );
  const field = (key: Key<string>, label: string): ComponentProps<typeof Input> => ({
    'aria-label': label,
    placeholder: label,
    value: form[key],
    onChange: (event) => onChange({ [key]: event.target.value }),
    onKeyDown: (event) => {
      if (event.nativeEvent.isComposing || (event.key !== 'Enter' && event.key !== 'ArrowDown')) return;
      event.preventDefault();
      if (event.key === 'ArrowDown') onEnterResults();
      else if (key === 'replacement' && (event.ctrlKey || event.metaKey)) onReplaceAll?.();
      else onSearch();
    },
  });
  // Filters that narrow the search are never out of sight.
  const hasFilters = form.include !== '' || form.exclude !== '' || form.includeIgnored;
  return (
    <search className="grid shrink-0 grid-cols-[auto_minmax(0,1fr)] items-center gap-x-0.5 gap-y-1 pt-0.5 pr-2 pl-1">
      <IconButton
        size="xs"
        icon={ChevronRight}
        label={form.isReplacing ? 'Hide replace' : 'Show replace'}
        className={form.isReplacing ? 'rotate-90' : undefined}
        onClick={() => onChange({ isReplacing: !form.isReplacing })}
      />
      <Input
        ref={queryRef}
        {...field('query', 'Search')}
        isInvalid={isInvalid}
        trailing={
          <>
            {toggle('matchCase', CaseSensitive, 'Match case')}
            {toggle('wholeWord', WholeWord, 'Whole words')}
            {toggle('regex', Regex, 'Regular expression')}
            {!hasFilters && toggle('showsFilters', ListFilter, 'Filter files')}
          </>
        }
      />
      {form.isReplacing && (
        <Input
          {...field('replacement', 'Replace')}
          className="col-start-2"
          trailing={
            <IconButton
              size="xs"
              icon={ReplaceAll}
              label="Replace all"
              keys="Mod+Enter"
              disabled={!onReplaceAll}
              onClick={onReplaceAll}
            />
          }
        />
      )}
      {(form.showsFilters || hasFilters) && (
        <div className="col-start-2 grid grid-cols-1 gap-1" onFocusCapture={() => onChange({ showsFilters: true })}>
          <Input {...field('include', 'Files to include')} placeholder="Include, as in src, *.ts" />
          <Input
            {...field('exclude', 'Files to exclude')}
            placeholder="Exclude"
            trailing={toggle('includeIgnored', EyeOff, 'Search ignored files too')}
          />
        </div>
      )}
    </search>
  );
}
