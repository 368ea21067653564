import { ToolError } from '../../../protocol/result.ts';
import { oneLine } from '../observation/text.ts';
import { DocumentGone } from '../tab/document.ts';
import type { Visit } from '../tab/visit.ts';
import { beyondControl, CONTROL } from '../trust/access.ts';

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
    if (!uniqueContextId || !visit.documents.isCurrent(document)) throw new DocumentGone();
  }
  visit.checkMayAct();
  const { result, exceptionDetails } = await cdp
    .send('Runtime.evaluate', {
      expression,
      uniqueContextId,
      awaitPromise: true,
      returnByValue: true,
      userGesture: true,
    })
    .catch((error: Error) => {
      if (/navigated|context/i.test(error.message)) throw new DocumentGone();
      if (!/by value|reference chain/.test(error.message)) throw error;
      throw new ToolError('TOOL_FAILED', 'The value cannot be sent as JSON. Return plain data, with no cycles.');
    });
  if (!exceptionDetails) return result.value ?? result.unserializableValue ?? null;
  const { exception, text } = exceptionDetails;
  throw new ToolError(
    'TOOL_FAILED',
    `The script threw: ${oneLine(String(exception?.description ?? exception?.value ?? text), 500)}`,
  );
}
