'use client';

import { features } from '@/_features/index.ts';
import { startShell } from '@/_shell/start.ts';
import { Workbench } from '@/_shell/workbench.tsx';

// The connection opens while React is still mounting.
if (typeof window !== 'undefined') startShell(features);

export default Workbench;
