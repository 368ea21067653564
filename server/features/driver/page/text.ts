export function squeeze(text: string): string {
  return text.replace(/[\s\u0085\u200b]+/g, ' ').trim();
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
