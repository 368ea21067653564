// A language server that takes as many seconds over a file as the file says, and then finds that number an error.
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';

const rpc = createMessageConnection(new StreamMessageReader(process.stdin), new StreamMessageWriter(process.stdout));
const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } };
rpc.onRequest('initialize', () => ({ capabilities: { diagnosticProvider: { interFileDependencies: false } } }));
rpc.onRequest('textDocument/diagnostic', async ({ textDocument: { uri } }) => {
  const seconds = Number(readFileSync(new URL(uri), 'utf8'));
  await delay(seconds * 1000);
  return { kind: 'full', items: [{ range, severity: 1, message: `Took ${seconds} s` }] };
});
rpc.listen();
