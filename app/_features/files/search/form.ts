import type { ToolInput } from '@api';

export interface SearchForm {
  query: string;
  replacement: string;
  include: string;
  exclude: string;
  matchCase: boolean;
  wholeWord: boolean;
  regex: boolean;
  includeIgnored: boolean;
  isReplacing: boolean;
  showsFilters: boolean;
}

export type SearchArguments = Omit<ToolInput<'workspace_replace'>, 'replacement' | 'only'> & {
  replacement?: string | undefined;
};

const BLANK: SearchForm = {
  query: '',
  replacement: '',
  include: '',
  exclude: '',
  matchCase: false,
  wholeWord: false,
  regex: false,
  includeIgnored: false,
  isReplacing: false,
  showsFilters: false,
};

/** The form lasts as long as the window does, through reloads. */
export function loadForm(projectId: string): SearchForm {
  return { ...BLANK, ...JSON.parse(sessionStorage.getItem(`berth.search.${projectId}`) ?? '{}') };
}

export function saveForm(projectId: string, form: SearchForm): void {
  sessionStorage.setItem(`berth.search.${projectId}`, JSON.stringify(form));
}

/** Splits at commas, but not at those in braces, as in `*.{ts,tsx}`. */
function globsOf(text: string): string[] {
  return (text.match(/(?:\\.|\{[^}]*\}|[^,])+/g) ?? []).map((glob) => glob.trim()).filter(Boolean);
}

export function argumentsOf(projectId: string, form: SearchForm): SearchArguments {
  const { query, matchCase, wholeWord, regex, includeIgnored } = form;
  return {
    projectId,
    query,
    matchCase,
    wholeWord,
    regex,
    includeIgnored,
    include: globsOf(form.include),
    exclude: globsOf(form.exclude),
    replacement: form.isReplacing ? form.replacement : undefined,
    unsaved: true,
  };
}
