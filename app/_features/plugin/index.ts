import type { Feature } from '@/_shell/index.ts';

export const feature: Feature = {};
