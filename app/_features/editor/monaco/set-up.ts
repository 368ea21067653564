import { loadMonoFont, watchTheme } from '@/_ui/index.ts';
import type { Monaco } from './api.ts';
import { registerJsx } from './jsx.ts';
import { BASE_OPTIONS } from './options.ts';
import { makeFirstEditor } from './pool.ts';
import { currentMonacoTheme } from './theme.ts';
import './monaco.css';

const WORKERS: Record<string, string> = {
  json: 'json',
  css: 'css',
  scss: 'css',
  less: 'css',
  html: 'html',
  handlebars: 'html',
  razor: 'html',
};

/** Files that Monaco does not know, with the language that is closest. */
const KINDRED = [
  { id: 'json', extensions: ['.jsonc', '.json5', '.webmanifest', '.map', '.prettierrc'] },
  { id: 'html', extensions: ['.vue', '.svelte', '.astro'] },
  { id: 'ini', extensions: ['.toml', '.env', '.npmrc', '.gitignore'], filenamePatterns: ['.env.*'] },
  { id: 'shell', extensions: ['.zsh', '.bashrc', '.zshrc'] },
];

function loadStyles(): Promise<unknown> {
  const link = Object.assign(document.createElement('link'), { rel: 'stylesheet', href: '/assets/monaco.css' });
  document.head.append(link);
  return new Promise((resolve, reject) => {
    link.onload = resolve;
    link.onerror = () => reject(new Error("The editor's styles could not be loaded."));
  });
}

export async function setUp(library: Promise<Monaco>): Promise<Monaco> {
  globalThis.MonacoEnvironment = {
    getWorker: (_, label) => new Worker(`/assets/${WORKERS[label] ?? 'editor'}-worker.js`, { type: 'module' }),
  };
  const [monaco, fontFamily] = await Promise.all([library, loadMonoFont(), loadStyles()]);
  BASE_OPTIONS.fontFamily = fontFamily;
  for (const language of KINDRED) monaco.languages.register(language);
  registerJsx(monaco);
  // tsconfig.json and its like have comments and trailing commas, and one setting serves all JSON.
  monaco.json.jsonDefaults.setDiagnosticsOptions({
    validate: true,
    allowComments: true,
    trailingCommas: 'warning',
    enableSchemaRequest: false,
  });
  const applyTheme = (): void => {
    monaco.editor.defineTheme('berth', currentMonacoTheme());
    monaco.editor.setTheme('berth');
  };
  applyTheme();
  watchTheme(applyTheme);
  makeFirstEditor(monaco);
  return monaco;
}
