import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Prettier from 'prettier';
import { messageOf } from '../../../protocol/result.ts';
import type { FormatReply, FormatRequest } from './prettier.ts';

/** Runs a project's own Prettier, with its configuration and plugins, apart from the server. */
async function format({ library, file, text }: FormatRequest): Promise<string | null> {
  const loaded = await import(pathToFileURL(createRequire(file).resolve(library)).href);
  const prettier: typeof Prettier = loaded.default ?? loaded;
  await prettier.clearConfigCache();
  const config = await prettier.resolveConfig(file, { editorconfig: true });
  const { ignored, inferredParser } = await prettier.getFileInfo(file, {
    ignorePath: join(process.cwd(), '.prettierignore'),
    plugins: config?.plugins,
  });
  if (ignored || !(config?.parser ?? inferredParser)) return null;
  return prettier.format(text, { ...config, filepath: file, endOfLine: 'lf' });
}

process.on('message', (request: FormatRequest) => {
  const reply = (message: FormatReply): unknown => process.send?.(message);
  format(request).then(
    (text) => reply({ text }),
    (error: unknown) => reply({ error: messageOf(error) }),
  );
});
