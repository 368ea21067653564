import type { DesktopBridge } from '@protocol/workbench/desktop.ts';

/** Undefined in a plain browser. */
export const desktop = (globalThis as { berthDesktop?: DesktopBridge }).berthDesktop;
