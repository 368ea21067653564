const SHORTCUT =
  /^((?:(?:Mod|Ctrl|Meta|Alt|Shift)\+)*)([A-Z0-9`\-=[\]\\;',./]|F\d{1,2}|Arrow(?:Up|Down|Left|Right)|Page(?:Up|Down)|Home|End|Insert|Delete|Backspace|Enter|Escape|Tab|Space)$/;

/** Why a shortcut such as `Mod+Shift+P` cannot be bound, if it cannot. */
export function shortcutProblem(keys: string): string | undefined {
  const [, modifiers, key = ''] = SHORTCUT.exec(keys) ?? [];
  if (modifiers === undefined) return `"${keys}" is not a shortcut. Write one as Mod+Shift+P, Alt+ArrowUp or F5.`;
  if (/^F\d/.test(key) || /Mod|Ctrl|Meta|Alt/.test(modifiers)) return undefined;
  return `${keys} is needed for typing. Add Ctrl, Alt or ⌘, or use a function key.`;
}
