let wanted: string | undefined;

/** Next's router notes the address before the page's code runs, and writes it back when it mounts. This undoes that. */
export function restoreAddress(): void {
  if (wanted !== undefined) history.replaceState(history.state, '', wanted);
}

/** Replaces what follows `#` in the address, with no new entry in the history. */
export function setFragment(fragment: string): void {
  wanted = fragment ? `#${fragment}` : location.pathname;
  restoreAddress();
}
