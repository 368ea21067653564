/** The largest request on any transport: room for the largest editable file, escaped as JSON. */
export const MAX_REQUEST_BYTES = 96 * 1024 * 1024;
/** The largest message on a terminal or page stream. */
export const MAX_STREAM_MESSAGE_BYTES = 8 * 1024 * 1024;
/** The largest MCP message. A model writes far less. */
export const MAX_MCP_MESSAGE_BYTES = 16 * 1024 * 1024;
/** A client that lets this much pile up has stopped reading, and is cut off. */
export const MAX_UNSENT_BYTES = 2 * MAX_REQUEST_BYTES;
