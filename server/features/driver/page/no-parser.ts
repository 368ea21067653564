/**
 * Turndown tries the HTML parser as it loads, which a page with Trusted Types logs as an error. It is given nodes and
 * never parses, so in the driver's own world the parser does nothing.
 */
DOMParser.prototype.parseFromString = (): Document => document;
