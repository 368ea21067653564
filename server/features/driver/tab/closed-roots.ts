import type { PageDocument } from './document.ts';

const HOLDS_SECRETS = /^(INPUT|TEXTAREA|SELECT|I?FRAME|OBJECT|EMBED)$/;
const GROUP = 'closed-roots';

/** Shows the driver's script the document's closed shadow roots, which only the protocol can see into. */
export async function findClosedRoots(document: PageDocument): Promise<void> {
  const { cdp, frameId, context } = document;
  const { documents, strings } = await cdp.send('DOMSnapshot.captureSnapshot', { computedStyles: [] });
  const nodes = documents.find((each) => strings[each.frameId] === frameId)?.nodes;
  const { shadowRootType, parentIndex = [], nodeName = [], backendNodeId = [] } = nodes ?? {};
  const closed = new Set(shadowRootType?.index.filter((_, at) => strings[shadowRootType.value[at] ?? -1] === 'closed'));
  const isWanted = (index: number): boolean =>
    !closed.has(parentIndex[index] ?? -1) || HOLDS_SECRETS.test(strings[nodeName[index] ?? -1] ?? '');
  const note = async (index: number): Promise<void> => {
    const node = { backendNodeId: backendNodeId[index], executionContextId: context.id, objectGroup: GROUP };
    const { objectId } = (await cdp.send('DOM.resolveNode', node)).object;
    const functionDeclaration = 'function () { driver.noteRootsAround(this) }';
    await cdp.send('Runtime.callFunctionOn', { objectId, functionDeclaration });
  };
  // A node that has gone meanwhile hides nothing.
  await Promise.allSettled([...closed].filter(isWanted).map(note));
  if (closed.size > 0) await cdp.send('Runtime.releaseObjectGroup', { objectGroup: GROUP });
}
