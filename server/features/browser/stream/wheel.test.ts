import { expect, test } from '@jest/globals';
import { Wheel } from './wheel.ts';

test('a page that is behind gets the whole distance in one turn, with no backlog', async () => {
  const delivered: { deltaY: number; handle(): void }[] = [];
  const wheel = new Wheel(({ deltaY }) => new Promise<void>((handle) => delivered.push({ deltaY, handle })));
  const turn = (modifiers = 0) => wheel.turn({ type: 'wheel', x: 0, y: 0, deltaX: 0, deltaY: 10, modifiers });
  const distances = () => delivered.map(({ deltaY }) => deltaY);
  for (let count = 0; count < 500; count++) turn();
  expect(distances()).toEqual([10, 10]);
  delivered[0]!.handle();
  await Promise.resolve();
  expect(distances()).toEqual([10, 10, 4980]);
  for (const modifiers of [0, 0, 8]) turn(modifiers);
  wheel.flush();
  expect(distances().slice(3)).toEqual([20, 10]);
});
