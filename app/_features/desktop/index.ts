import { lazy } from 'react';
import { type Feature, runCommand, switchSpace } from '@/_shell/index.ts';
import { desktop } from '@/_ui/index.ts';
import { registerNativeView } from '../browser/index.tsx';

if (desktop) {
  registerNativeView(lazy(() => import('./native-view.ts')));
  desktop.listen((event) => {
    if (event.type === 'command') void runCommand(event.id);
    else if (event.type === 'space') switchSpace(event.spaceId);
  });
}

export const feature: Feature = {};
