import type { ITheme, Terminal } from '@xterm/xterm';
import { currentTheme, tokenColor } from '@/_ui/index.ts';

const SOFTWARE_RENDERERS = /swiftshader|llvmpipe|softpipe|software|basic render/i;
let hasGpu: boolean | undefined;

/** The design system's colours as a terminal's palette. */
export function terminalTheme(): ITheme {
  const isDark = currentTheme() === 'dark';
  const [red, green, yellow, blue, magenta, cyan] = ['red', 'green', 'yellow', 'blue', 'purple', 'cyan'].map(
    tokenColor,
  );
  const [foreground, background, scrollbar] = ['fg', 'surface', 'scrollbar'].map(tokenColor);
  return {
    ...{ foreground, background, red, green, yellow, blue, magenta, cyan },
    ...{ brightRed: red, brightGreen: green, brightYellow: yellow, brightBlue: blue, brightCyan: cyan },
    brightMagenta: tokenColor('pink'),
    black: isDark ? tokenColor('line-strong') : foreground,
    brightBlack: tokenColor('faint'),
    white: tokenColor(isDark ? 'muted' : 'line-strong'),
    brightWhite: tokenColor('white'),
    cursor: foreground,
    cursorAccent: background,
    selectionBackground: tokenColor('selection'),
    scrollbarSliderBackground: scrollbar,
    scrollbarSliderHoverBackground: scrollbar,
    scrollbarSliderActiveBackground: scrollbar,
    overviewRulerBorder: background,
  };
}

/** WebGL that is emulated on the processor draws far slower than the DOM does. */
function probeGpu(): boolean {
  const context = document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  if (!context) return false;
  const renderer = context.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER;
  const name = String(context.getParameter(renderer));
  context.getExtension('WEBGL_lose_context')?.loseContext();
  return !SOFTWARE_RENDERERS.test(name);
}

/** Draws with WebGL until `signal` aborts. Without a GPU, or once the context is lost, xterm draws in the DOM. */
export async function drawWithGpu(terminal: Terminal, signal: AbortSignal): Promise<void> {
  hasGpu ??= probeGpu();
  if (!hasGpu) return;
  try {
    const { WebglAddon } = await import('@xterm/addon-webgl');
    if (signal.aborted) return;
    const addon = new WebglAddon();
    addon.onContextLoss(() => addon.dispose());
    signal.addEventListener('abort', () => addon.dispose());
    terminal.loadAddon(addon);
  } catch {
    hasGpu = false;
  }
}
