/** A page that draws itself by script is often still short when it has loaded. */
const PATIENCE_MS = 10_000;
const RETRY_MS = 50;

/** Scrolls to `offset` as soon as the page is long enough, unless something else has moved it by then. */
export function returnToPlace(offset: number): void {
  if (window !== top) return;
  const endsAt = performance.now() + PATIENCE_MS;
  const { href } = location;
  let reached = scrollY;
  const attempt = (): void => {
    if (scrollY !== reached || location.href !== href) return;
    scrollTo({ top: offset, behavior: 'instant' });
    reached = scrollY;
    if (reached < offset - 1 && performance.now() < endsAt) setTimeout(attempt, RETRY_MS);
  };
  attempt();
}
