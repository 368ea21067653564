import { test } from '@jest/globals';
import { startBerth } from '../server/testing/index.ts';
import { createViteProject, playMainStory } from './testing/story.ts';
import { newWindow } from './testing/workbench.ts';

test('a Vite project is opened, edited, run and used in a browser tab, and a reload brings it all back', async () => {
  const path = createViteProject();
  await playMainStory(await startBerth({ args: [path, '--port', '0'] }), await newWindow(), path);
});
