import type { languages } from 'monaco-editor';
import type { Monaco } from './api.ts';

type Rule = languages.IMonarchLanguageRule;

/** `<T,`, `<T extends` and `<T>(` begin a generic function. */
const TAG_START = /<(?=>|(?![A-Z]\w*>\()[A-Za-z][\w.:-]*(?![\w.:-]|\s*,|\s+extends\s))/;
const WORD = { cases: { '@keywords': 'keyword', '@default': 'identifier' } };
const EXPRESSION: Rule = [/\{/, 'delimiter.bracket', '@bracketCounting'];

/** Monarch cannot look behind, so a `<` that follows a value is taken together with that value. */
const ENTERING: Rule[] = [
  [/(?!(?:return|yield|await|default|else|case)\b)([a-z_$][\w$]*)(\s*<+)/, [WORD, 'delimiter']],
  [/([A-Z][\w$]*)(\s*<+)/, ['type.identifier', 'delimiter']],
  [/([)\]])(<+)/, ['@brackets', 'delimiter']],
  [TAG_START, 'delimiter', '@jsxName'],
];

const STATES: Record<string, Rule[]> = {
  jsxName: [
    [/[A-Z][\w.]*/, { token: 'type.identifier', switchTo: '@jsxAttributes' }],
    [/[\w.:-]+/, { token: 'tag', switchTo: '@jsxAttributes' }],
    [/./, { token: '@rematch', switchTo: '@jsxAttributes' }],
  ],
  jsxAttributes: [
    [/\/>/, 'delimiter', '@pop'],
    [/>/, { token: 'delimiter', switchTo: '@jsxChildren' }],
    { include: '@whitespace' },
    [/<[^<>]*>/, 'type.identifier'],
    [/[\w:-]+/, 'attribute.name'],
    [/=/, 'delimiter'],
    [/["']/, { token: 'attribute.value', next: '@jsxValue.$0' }],
    EXPRESSION,
  ],
  jsxValue: [
    [/[^"']+/, 'attribute.value'],
    [/["']/, { cases: { '$0==$S2': { token: 'attribute.value', next: '@pop' }, '@default': 'attribute.value' } }],
  ],
  jsxChildren: [
    [/(<\/)([A-Z][\w.]*)(\s*>)/, ['delimiter', 'type.identifier', { token: 'delimiter', next: '@pop' }]],
    [/(<\/)([\w.:-]*)(\s*>)/, ['delimiter', 'tag', { token: 'delimiter', next: '@pop' }]],
    [/<(?=[A-Za-z>])/, 'delimiter', '@jsxName'],
    [/&#?\w+;/, 'string.escape'],
    [/[^<{&]+/, ''],
    EXPRESSION,
  ],
};

function withJsx(language: languages.IMonarchLanguage): languages.IMonarchLanguage {
  const { tokenizer } = language;
  const common = [...ENTERING, ...(tokenizer.common ?? [])];
  return { ...language, defaultToken: '', tokenizer: { ...tokenizer, ...STATES, common } };
}

/** Monaco's grammars know no JSX: its tags stay plain, and an apostrophe in its text begins a string. */
export function registerJsx({ languages, javascriptSyntax, typescriptSyntax }: Monaco): void {
  // A language of its own, since `<T>value` in a .ts file is no tag.
  const id = 'typescriptreact';
  languages.register({ id, extensions: ['.tsx'], aliases: ['TypeScript JSX', 'tsx'] });
  languages.setLanguageConfiguration(id, typescriptSyntax.conf);
  languages.setMonarchTokensProvider(id, withJsx(typescriptSyntax.language));
  languages.setMonarchTokensProvider('javascript', withJsx(javascriptSyntax.language));
}
