import { ToolError } from '../../../protocol/result.ts';

/**
 * Commands that reach no further than a script in the page does. Left out are those that name a file, another target
 * or an address, that read cookies or other sites' responses, and that outlast the document.
 */
const ALLOWED: Record<string, string> = {
  Accessibility: 'enable disable getFullAXTree getPartialAXTree getRootAXNode getChildAXNodes queryAXTree',
  CSS: `enable disable getBackgroundColors getComputedStyleForNode getInlineStylesForNode getMatchedStylesForNode
    getMediaQueries getPlatformFontsForNode forcePseudoState`,
  DOM: `enable disable describeNode focus getAttributes getBoxModel getContentQuads getDocument getNodeForLocation
    getOuterHTML querySelector querySelectorAll removeAttribute removeNode requestChildNodes requestNode resolveNode
    scrollIntoViewIfNeeded setAttributeValue setNodeValue setOuterHTML`,
  DOMSnapshot: 'captureSnapshot',
  Emulation: 'setEmulatedVisionDeficiency',
  Overlay: 'enable disable hideHighlight highlightNode highlightQuad highlightRect',
  Page: 'getFrameTree getLayoutMetrics',
  Performance: 'enable disable getMetrics',
  Runtime: 'enable disable awaitPromise callFunctionOn evaluate getProperties releaseObject releaseObjectGroup',
};

/** With these, a command could enter another world, such as the one in which Berth's own scripts run. */
const WORLD_PARAMETERS = ['contextId', 'executionContextId', 'uniqueContextId', 'includeCommandLineAPI'];

export function checkIsAllowed(method: string, params: Record<string, unknown>): void {
  const isListed = Object.entries(ALLOWED).some(([domain, names]) =>
    names.split(/\s+/).some((name) => method === `${domain}.${name}`),
  );
  if (!isListed) {
    const remedy = 'To navigate, click, type or take a picture, call the browser_ tools.';
    throw new ToolError('PERMISSION_DENIED', `${method} is not among the commands that plugins may send. ${remedy}`);
  }
  const world = WORLD_PARAMETERS.find((name) => name in params);
  if (world) throw new ToolError('PERMISSION_DENIED', `Leave ${world} out: scripts run in the page's main world.`);
}

/** Berth enables `Page` for itself. Its events name the addresses of frames that the plugin may not see. */
export function isForwarded(event: string): boolean {
  return /^(Accessibility|CSS|DOM|Performance|Runtime)\./.test(event);
}
