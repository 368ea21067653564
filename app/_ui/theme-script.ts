export const STORAGE_KEY = 'berth.theme';
export const DARK_QUERY = '(prefers-color-scheme: dark)';

/** Runs before the first paint, so that a reload never flashes the other theme. */
export const THEME_SCRIPT = `{let t=localStorage.getItem("${STORAGE_KEY}");document.documentElement.dataset.theme=t&&t!="system"?t:matchMedia("${DARK_QUERY}").matches?"dark":"light"}`;
