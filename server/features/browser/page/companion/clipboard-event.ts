/** Carries what a page's script wrote to the clipboard from its own world to the companion's. */
export const CLIPBOARD_WRITTEN = 'berth-clipboard-written';
