// Monaco ships no types for its grammars.
declare module 'monaco-editor/languages/definitions/*';
