/** Of one attached file. It is the largest image that every hosted provider accepts. */
export const MAX_UPLOAD_BYTES = 5 * 1024 * 1024;
