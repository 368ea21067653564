import { test } from '@jest/globals';
import { killRepeatedly } from './testing/kills.ts';

test('100 kills lose nothing that was acknowledged, and leave no process', () => killRepeatedly(100), 1_800_000);
