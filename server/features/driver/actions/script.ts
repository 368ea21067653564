import type { CDPSession, Protocol } from 'puppeteer-core';
import { ToolError } from '../../../protocol/result.ts';
import { oneLine } from '../observation/text.ts';
import { DocumentGone } from '../tab/document.ts';
import type { Visit } from '../tab/visit.ts';
import { beyondControl, CONTROL } from '../trust/access.ts';

/** Awaits its object and writes it out. The protocol's own copy would turn a date, a map, a box or an element into `{}`. */
const TO_JSON = `async function () {
  const value = await this;
  const plain = (_, each) =>
    typeof each === 'bigint' ? each + 'n'
    : each instanceof Map ? Object.fromEntries(each)
    : each instanceof Set || each instanceof NodeList || each instanceof HTMLCollection ? [...each]
    : each instanceof Element ? each.outerHTML
    : each instanceof Error || each instanceof RegExp ? String(each)
    : each;
  try { return JSON.stringify(value, plain) ?? 'null' } catch {}
}`;

async function asJson(
  cdp: CDPSession,
  result: Protocol.Runtime.RemoteObject,
): Promise<Protocol.Runtime.EvaluateResponse> {
  const { objectId } = result;
  if (!objectId) return { result };
  const outcome = await cdp
    .send('Runtime.callFunctionOn', { objectId, functionDeclaration: TO_JSON, awaitPromise: true })
    .finally(() => void cdp.send('Runtime.releaseObject', { objectId }).catch(() => {}));
  if (outcome.exceptionDetails) return outcome;
  if (outcome.result.value) return { result: { type: result.type, value: JSON.parse(outcome.result.value) } };
  throw new ToolError('TOOL_FAILED', 'The value cannot be sent as JSON. Return plain data, with no cycles.');
}

/** Runs an expression in the page's own world, and gives its value as JSON would carry it. */
export async function evaluate(visit: Visit, expression: string): Promise<unknown> {
  const { cdp } = visit.page;
  let uniqueContextId: string | undefined;
  if (visit.access.delegate) {
    const document = await visit.documents.main();
    // The leave is for this document. Naming its world keeps the script from one that replaces it.
    uniqueContextId = visit.documents.pageWorld;
    await visit.access.authorize(await document.address(), CONTROL, (site) =>
      beyondControl('site-script', site, { code: expression }),
    );
    await visit.around.confinement.admitScript(visit.page, visit.context);
    if (!uniqueContextId || !visit.documents.isCurrent(document)) throw new DocumentGone();
  }
  visit.checkMayAct();
  // As in the console, `await` needs no function around it, and a name can be declared again.
  const { result, exceptionDetails } = await cdp
    .send('Runtime.evaluate', { expression, uniqueContextId, replMode: true, awaitPromise: true, userGesture: true })
    .then((outcome) => (outcome.exceptionDetails ? outcome : asJson(cdp, outcome.result)))
    .catch((error: Error) => {
      throw /navigated|context/i.test(error.message) ? new DocumentGone() : error;
    });
  // The page's own cache can give a script a file with no request that could be refused.
  await visit.around.confinement.authorizeLoaded(visit.page, visit.context);
  if (!exceptionDetails) return result.value ?? result.unserializableValue ?? null;
  const { exception, text } = exceptionDetails;
  throw new ToolError(
    'TOOL_FAILED',
    `The script threw: ${oneLine(String(exception?.description ?? exception?.value ?? text), 500)}`,
  );
}
