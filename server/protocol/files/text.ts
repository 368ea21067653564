/** Spells out characters that would hide or reorder text that the user has to judge. */
export function unmasked(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|\p{Cf}/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
