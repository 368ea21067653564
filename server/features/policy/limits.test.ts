import { expect, test } from '@jest/globals';
import { startOf } from '../../protocol/models/days.ts';
import { isWithinHours } from './limits.ts';

test.each([
  ['09:00', '17:00', undefined, '2027-01-02T09:00', true],
  ['09:00', '17:00', undefined, '2027-01-02T17:00', false],
  ['09:00', '17:00', [1, 2, 3, 4, 5], '2027-01-02T12:00', false],
  ['22:00', '02:00', [5], '2027-01-02T01:00', true],
  ['22:00', '02:00', [6], '2027-01-02T01:00', false],
  ['22:00', '02:00', [6], '2027-01-02T23:00', true],
])('from %s to %s on days %j, Saturday %s is allowed: %s', (from, to, days, now, expected) => {
  expect(isWithinHours({ kind: 'hours', from, to, days }, new Date(now))).toBe(expected);
});

test('a week starts on Monday, in the year before if need be', () => {
  expect(['day', 'week', 'month'].map((period) => startOf(period, new Date('2027-01-03T00:30')))).toEqual([
    '2027-01-03',
    '2026-12-28',
    '2027-01-01',
  ]);
});
