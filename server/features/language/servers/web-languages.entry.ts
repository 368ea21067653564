/** A language server for the diagnostics and symbols of JSON, CSS and HTML. It fetches no schema. */
import { getCSSLanguageService, getLESSLanguageService, getSCSSLanguageService } from 'vscode-css-languageservice';
import { getLanguageService as getHtmlLanguageService, TokenType } from 'vscode-html-languageservice';
import { getLanguageService as getJsonLanguageService } from 'vscode-json-languageservice';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';
import type {
  DidChangeTextDocumentParams,
  DidOpenTextDocumentParams,
  DocumentSymbolParams,
} from 'vscode-languageserver-protocol';
import { type Range, TextDocument } from 'vscode-languageserver-textdocument';
import { TSCONFIG, validateTsconfig } from './tsconfig.ts';

interface Finding {
  range: Range;
  message: unknown;
  severity?: number;
}

/** Files named .json whose readers take comments and trailing commas. */
const LENIENT_JSON =
  /\.jsonc$|\/(\.vscode|\.zed|\.devcontainer)\/|\/([jt]sconfig[^/]*|\.?(eslintrc|babelrc|oxlintrc|devcontainer|deno|turbo|typedoc|api-extractor))\.json$/i;
/** Tailwind and other preprocessors add at-rules of their own. */
const CSS_SETTINGS = { lint: { unknownAtRules: 'ignore' } };

const json = getJsonLanguageService({});
const html = getHtmlLanguageService();
const sheets = { css: getCSSLanguageService(), scss: getSCSSLanguageService(), less: getLESSLanguageService() };
const sheetService = ({ languageId }: TextDocument): typeof sheets.css | undefined =>
  sheets[languageId as keyof typeof sheets];
const documents = new Map<string, TextDocument>();

/** Blanks out what Tailwind adds to an import, as in `@import "tailwindcss" source(none)`. Every place stays as it is. */
function withoutImportOptions(document: TextDocument): TextDocument {
  const text = document
    .getText()
    .replace(/^@import .*/gm, (line) =>
      line.replace(/(?<= )(?:source|prefix|theme)\([^()]*\)/g, (option) => ' '.repeat(option.length)),
    );
  return TextDocument.create(document.uri, document.languageId, document.version, text);
}

async function validate(document: TextDocument): Promise<Finding[]> {
  if (document.languageId === 'html') return validateHtml(document);
  const sheet = sheetService(document);
  if (sheet) return sheet.doValidation(document, sheet.parseStylesheet(withoutImportOptions(document)), CSS_SETTINGS);
  const leniency = LENIENT_JSON.test(document.uri) ? 'ignore' : 'error';
  const settings = { comments: leniency, trailingCommas: leniency, schemaRequest: 'ignore' } as const;
  // The empty schema stands in for the one that `$schema` names.
  return json.doValidation(document, json.parseJSONDocument(document), settings, {});
}

/** Malformed tags, and the errors in embedded style sheets and JSON. */
async function validateHtml(document: TextDocument): Promise<Finding[]> {
  const findings: Finding[] = [];
  const scanner = html.createScanner(document.getText());
  let attributes = '';
  for (let token = scanner.scan(); token !== TokenType.EOS; token = scanner.scan()) {
    const offset = scanner.getTokenOffset();
    const rangeOf = (start: number, end: number): Range => ({
      start: document.positionAt(offset + start),
      end: document.positionAt(offset + end),
    });
    const message = scanner.getTokenError();
    // A warning: browsers recover from these, and templates are full of them.
    if (message) findings.push({ range: rangeOf(0, scanner.getTokenLength()), message, severity: 2 });
    if (token === TokenType.StartTag) attributes = '';
    if (token === TokenType.AttributeValue) attributes += scanner.getTokenText();
    const isJson = token === TokenType.Script && /importmap|application\/(ld\+)?json/.test(attributes);
    if ((token !== TokenType.Styles && !isJson) || /\{\{|\{%|<%|<\?/.test(scanner.getTokenText())) continue;
    const inner = TextDocument.create(document.uri, isJson ? 'json' : 'css', 0, scanner.getTokenText());
    for (const finding of await validate(inner)) {
      findings.push({
        ...finding,
        range: rangeOf(inner.offsetAt(finding.range.start), inner.offsetAt(finding.range.end)),
      });
    }
  }
  return findings;
}

function documentOf({ textDocument: { uri } }: DocumentSymbolParams): TextDocument {
  const document = documents.get(uri);
  if (!document) throw new Error(`${uri} is not open.`);
  return document;
}

const rpc = createMessageConnection(new StreamMessageReader(process.stdin), new StreamMessageWriter(process.stdout));
rpc.onRequest('initialize', () => ({
  capabilities: {
    textDocumentSync: 1,
    documentSymbolProvider: true,
    diagnosticProvider: { interFileDependencies: false, workspaceDiagnostics: false },
  },
}));
rpc.onNotification(
  'textDocument/didOpen',
  ({ textDocument: { uri, languageId, version, text } }: DidOpenTextDocumentParams) => {
    documents.set(uri, TextDocument.create(uri, languageId, version, text));
  },
);
rpc.onNotification('textDocument/didChange', (params: DidChangeTextDocumentParams) => {
  TextDocument.update(documentOf(params), params.contentChanges, params.textDocument.version);
});
rpc.onNotification(
  'textDocument/didClose',
  ({ textDocument }: DocumentSymbolParams) => void documents.delete(textDocument.uri),
);
rpc.onRequest('textDocument/diagnostic', async (params: DocumentSymbolParams) => {
  const document = documentOf(params);
  const items = (await validate(document)).map((each) => ({ ...each, source: document.languageId }));
  return { kind: 'full', items: [...items, ...(TSCONFIG.test(document.uri) ? await validateTsconfig(document) : [])] };
});
rpc.onRequest('textDocument/documentSymbol', (params: DocumentSymbolParams) => {
  const document = documentOf(params);
  const sheet = sheetService(document);
  if (sheet) return sheet.findDocumentSymbols2(document, sheet.parseStylesheet(document));
  if (document.languageId === 'html') return html.findDocumentSymbols2(document, html.parseHTMLDocument(document));
  return json.findDocumentSymbols2(document, json.parseJSONDocument(document), { resultLimit: 5000 });
});
rpc.onClose(() => process.exit());
rpc.listen();
