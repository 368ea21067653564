import { create } from 'zustand';
import { DARK_QUERY, STORAGE_KEY } from './theme-script.ts';

export type Theme = 'light' | 'dark';
export type ThemeChoice = Theme | 'system';

const useStore = create<{ theme: Theme }>(() => ({
  theme: globalThis.document?.documentElement.dataset.theme === 'dark' ? 'dark' : 'light',
}));

/** Applies a choice, and follows the system's until the returned function is called. */
export function applyTheme(choice: ThemeChoice): () => void {
  const system = matchMedia(DARK_QUERY);
  const apply = (): void => {
    const theme = choice === 'system' ? (system.matches ? 'dark' : 'light') : choice;
    document.documentElement.dataset.theme = theme;
    // Controls that fade their colours on hover would else trail behind the rest of the page.
    for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
    useStore.setState({ theme });
  };
  localStorage.setItem(STORAGE_KEY, choice);
  apply();
  system.addEventListener('change', apply);
  return () => system.removeEventListener('change', apply);
}

export function useTheme(): Theme {
  return useStore((state) => state.theme);
}

export function currentTheme(): Theme {
  return useStore.getState().theme;
}

export function watchTheme(listener: (theme: Theme) => void): () => void {
  return useStore.subscribe(({ theme }, before) => theme !== before.theme && listener(theme));
}

/** A colour of tokens.css in the present theme, such as `surface` or `red`, as `#rrggbb` or `#rrggbbaa`. */
export function tokenColor(name: string): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `var(--color-${name})`;
  const [red = 0, green = 0, blue = 0, alpha] =
    getComputedStyle(probe)
      .color.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  probe.remove();
  const bytes = alpha === undefined ? [red, green, blue] : [red, green, blue, Math.round(alpha * 255)];
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** The code font's family list, once it is loaded: Monaco and xterm measure it only once. */
export async function loadMonoFont(): Promise<string> {
  const family = getComputedStyle(document.documentElement).getPropertyValue('--font-mono');
  // Without the file, the next family in the list serves.
  await document.fonts.load(`13px ${family}`).catch(() => {});
  return family;
}
