import { CompilerOptionsResolver, parse } from '@vue/language-core';
import vuePlugin from '@vue/typescript-plugin';
import type * as TypeScript from 'typescript';

// A tsconfig, or a comment in a component, can name compiler plugins. They are the project's code, which opening a
// file must not run, and Vue's tools have no switch for that. Options from both places pass through this method.
const { addConfig } = CompilerOptionsResolver.prototype;
CompilerOptionsResolver.prototype.addConfig = function ({ plugins: _, ...options }, folder): void {
  addConfig.call(this, options, folder);
};

/** Unclosed tags and the like, which Vue's plugin leaves to a second language server. */
function markupErrors(ts: typeof TypeScript, fileName: string, text: string): TypeScript.DiagnosticWithLocation[] {
  const file = ts.createSourceFile(fileName, text, ts.ScriptTarget.Latest);
  return parse(text).errors.map((error) => {
    const { start, end } = ('loc' in error && error.loc) || { start: { offset: 0 }, end: { offset: 0 } };
    return {
      file,
      start: start.offset,
      length: end.offset - start.offset,
      messageText: error.message,
      category: ts.DiagnosticCategory.Error,
      code: 'code' in error ? Number(error.code) : 0,
    };
  });
}

/** Teaches tsserver `.vue` files. */
export const vueSupport: TypeScript.server.PluginModuleFactory = (modules) => {
  const vue = vuePlugin(modules);
  return {
    ...vue,
    create(info) {
      const service = vue.create(info);
      const getSyntacticDiagnostics = (fileName: string): TypeScript.DiagnosticWithLocation[] => {
        const inScripts = service.getSyntacticDiagnostics(fileName);
        const source = fileName.endsWith('.vue') && info.project.getScriptInfo(fileName)?.getSnapshot();
        if (!source) return inScripts;
        return [...inScripts, ...markupErrors(modules.typescript, fileName, source.getText(0, source.getLength()))];
      };
      return new Proxy(service, {
        get: (target, name) =>
          name === 'getSyntacticDiagnostics' ? getSyntacticDiagnostics : Reflect.get(target, name),
      });
    },
  };
};
