import type { ToolInput } from '@api';
import { fingerprintOf } from '@protocol/files/language.ts';
import { messageOf } from '@protocol/result.ts';
import type { languages } from 'monaco-editor';
import type * as Lsp from 'vscode-languageserver-protocol';
import { call } from '@/_client/index.ts';
import { fileOf, type Monaco, type TextModel, whenSent } from '@/_features/editor/index.tsx';
import { formatCount, toast, tryTo } from '@/_ui/index.ts';
import { ask, fromLspEdit, fromLspRange, toLspPosition, toLspRange } from './requests.ts';

const RUN_ACTION = 'berth.runCodeAction';
const CHANGED_MEANWHILE = 'The file changed meanwhile. Try again.';

type Change = Pick<ToolInput<'language_edit'>, 'rename' | 'action'>;

/** Resolves to the edits for this file, which are typed in like any other. A wider change is saved by the server. */
async function carryOut(model: TextModel, change: Change): Promise<languages.TextEdit[]> {
  const file = fileOf(model.uri);
  if (!file) return [];
  const version = model.getVersionId();
  await whenSent(file.projectId, file.path);
  const {
    isBehind,
    edits = [],
    saved,
  } = await call('language_edit', { ...file, ...change, fingerprint: fingerprintOf(model.getValue()) });
  if (saved) {
    const undo = (): Promise<unknown> => call('history_undo', { groupId: saved.groupId });
    toast(`Changed and saved ${formatCount(saved.files, 'file')}`, { action: { label: 'Undo', run: undo } });
  } else if (isBehind || model.getVersionId() !== version) throw new Error(CHANGED_MEANWHILE);
  return edits.map(fromLspEdit);
}

export function registerActionRunner(monaco: Monaco): void {
  monaco.editor.registerCommand(RUN_ACTION, (_, model: TextModel, version: number, action: Lsp.CodeAction) =>
    tryTo(`apply “${action.title}”`, async () => {
      if (model.getVersionId() !== version) throw new Error(CHANGED_MEANWHILE);
      const edits = await carryOut(model, { action: { ...action } });
      model.pushStackElement();
      model.pushEditOperations(null, edits, () => null);
      model.pushStackElement();
    }),
  );
}

/** Rename, quick fixes and refactorings. */
export function provideForChanging(monaco: Monaco, selector: languages.LanguageSelector): void {
  monaco.languages.registerRenameProvider(selector, {
    async resolveRenameLocation(model, position, token) {
      const params = { position: toLspPosition(position) };
      const answer = await ask<Lsp.Range | { range?: Lsp.Range }>(model, 'textDocument/prepareRename', params, token);
      const found = answer && ('start' in answer ? answer : answer.range);
      // Without an answer, Monaco takes the word at the cursor.
      return found && { range: fromLspRange(found), text: model.getValueInRange(fromLspRange(found)) };
    },
    async provideRenameEdits(model, position, newName) {
      try {
        const edits = await carryOut(model, { rename: { position: toLspPosition(position), newName } });
        return { edits: edits.map((textEdit) => ({ resource: model.uri, textEdit, versionId: undefined })) };
      } catch (error) {
        toast('Could not rename', { tone: 'danger', description: messageOf(error) });
        return { edits: [] };
      }
    },
  });

  monaco.languages.registerCodeActionProvider(
    selector,
    {
      async provideCodeActions(model, range, { markers, only, trigger }, token) {
        // Monaco asks at every move of the cursor. The light bulb is for fixes; refactorings come on request.
        const isUnasked = trigger === monaco.languages.CodeActionTriggerType.Auto;
        if (isUnasked && markers.length === 0) return undefined;
        const version = model.getVersionId();
        const context = { only: isUnasked ? ['quickfix'] : only && [only], triggerKind: trigger };
        const found = await ask<(Lsp.CodeAction | Lsp.Command)[]>(
          model,
          'textDocument/codeAction',
          { range: toLspRange(range), context },
          token,
        );
        const actions = (found ?? [])
          .map(
            (each) =>
              (typeof each.command === 'string' ? { title: each.title, command: each } : each) as Lsp.CodeAction,
          )
          // Berth lets a server edit files, but neither create them nor install packages.
          .filter(({ kind, title }) => !kind?.startsWith('refactor.move') && !/^Install '@types\//.test(title))
          .map((action) => ({
            title: action.title,
            kind: action.kind ?? 'quickfix',
            isPreferred: action.isPreferred,
            command: { id: RUN_ACTION, title: action.title, arguments: [model, version, action] },
          }));
        return { actions, dispose: () => {} };
      },
    },
    { providedCodeActionKinds: ['quickfix', 'refactor', 'source', 'source.organizeImports'] },
  );
}
