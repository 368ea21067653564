import type { PageNotice } from '../../../../protocol/browser/browser-stream.ts';

let subject: Element | undefined;

/** The element that the last notice was about. */
export function lastSubject(): Element | undefined {
  return subject;
}

export function report(notice: PageNotice, about?: Element): void {
  subject = about ?? subject;
  berthReport(JSON.stringify(notice));
}

/** Within what a notice may hold. */
export function clip(text: string | null | undefined): string {
  return (text ?? '').slice(0, 10_000);
}
