/** The errors in a tsconfig's options, as `tsc` gives them. No source file is read for that. */
import { basename, dirname, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as TypeScript from 'typescript';
import type { Diagnostic } from 'vscode-languageserver-protocol';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { installedMajor } from '../tsserver/older-projects.ts';

export const TSCONFIG = /(^|\/)[jt]sconfig[^/]*\.json$/;

/** Errors of syntax, which the JSON service reports, have codes below this. */
const FIRST_OPTION_CODE = 2000;
/** Only a framework's own tools know whether its files count as inputs. */
const NO_INPUTS = [18002, 18003];
/** What TypeScript 6 deprecates or newly demands, and older versions accept. */
const NEW_IN_6 = [5011, 5101, 5107];

function programErrors(ts: typeof TypeScript, parsed: TypeScript.ParsedCommandLine): readonly TypeScript.Diagnostic[] {
  const { fileNames: rootNames, options, projectReferences } = parsed;
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (name, version) => {
    if (name.endsWith('.json')) return getSourceFile(name, version);
    return host.fileExists(name) ? ts.createSourceFile(name, '', version) : undefined;
  };
  host.getCurrentDirectory = () => dirname(String(options.configFilePath));
  return ts.createProgram({ rootNames, options, projectReferences, host }).getOptionsDiagnostics();
}

export async function validateTsconfig(document: TextDocument): Promise<Diagnostic[]> {
  const { default: ts } = await import('typescript');
  const path = fileURLToPath(document.uri).replaceAll('\\', '/');
  const folder = dirname(path);
  const source = ts.parseJsonText(path, document.getText());
  const parsed = ts.parseJsonSourceFileConfigFileContent(source, ts.sys, folder, undefined, path);
  // One that is there to be extended may leave to its heirs an option that another needs.
  const isWhole = /^[jt]sconfig\.json$/.test(basename(path)) || parsed.raw?.include || parsed.raw?.files;
  const ignored = [...NO_INPUTS, ...((installedMajor(ts, folder) ?? 0) >= 6 ? [] : NEW_IN_6)];
  return [...parsed.errors, ...(isWhole ? programErrors(ts, parsed) : [])].flatMap(
    ({ file, start = 0, length = 0, code, messageText }): Diagnostic[] => {
      const other = file && file.fileName !== path ? relative(folder, file.fileName).replaceAll('\\', '/') : undefined;
      // Another tsconfig of the project has its errors reported in their place.
      const isReportedThere = other && TSCONFIG.test(other) && !other.includes('node_modules/');
      if (isReportedThere || ignored.includes(code) || (code < FIRST_OPTION_CODE && file && !other)) return [];
      const [from, to] = other ? [0, 0] : [start, start + length];
      const message = `${other ? `In ${other}: ` : ''}${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
      const range = { start: document.positionAt(from), end: document.positionAt(to) };
      return [{ range, message, code, source: 'ts', severity: 1 }];
    },
  );
}
