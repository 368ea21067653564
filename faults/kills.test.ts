import { test } from '@jest/globals';
import { killRepeatedly } from './testing/kills.ts';

test(
  'a kill under each kind of program loses nothing that was acknowledged, and leaves no process',
  () => killRepeatedly(6),
  300_000,
);
