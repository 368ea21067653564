import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { limitsPage } from '../../scripts/docs/limits.ts';
import { ELSEWHERE } from './testing/elsewhere.ts';
import { TRIALS } from './testing/index.ts';

const documented = new Map(
  [...limitsPage().matchAll(/^\| (.*?) \| (.*) \| \[.*\]\((.*)\.md#limits\) \|$/gm)].map(([, what, limit, page]) => [
    `${page}: ${what}`,
    limit,
  ]),
);
const named = [...TRIALS.map(({ row }) => row), ...Object.keys(ELSEWHERE)];

test('each documented limit with a figure has a test', () => {
  const withFigure = [...documented].filter(([, limit]) => /\d/.test(limit)).map(([row]) => row);
  expect(withFigure.length).toBeGreaterThan(100);
  expect(withFigure.filter((row) => !named.includes(row))).toEqual([]);
  expect(named.filter((row) => !documented.has(row))).toEqual([]);
});

test('each trial tries the figure that the docs state', () => {
  const states = (row: string, limit: number) =>
    [...(documented.get(row) ?? '').matchAll(/\d[\d,]*(?:\.\d+)?/g)].some(([figure]) =>
      [1, 60, 2 ** 10, 1e6, 2 ** 20, 2 ** 30].some((unit) => Number(figure.replaceAll(',', '')) * unit === limit),
    );
  expect(TRIALS.filter(({ row, limit }) => limit && !states(row, limit)).map(({ row }) => row)).toEqual([]);
});

test('each test that is named beside a feature is there', () => {
  const lost = Object.values(ELSEWHERE).filter(([file, title]) => !readFileSync(file, 'utf8').includes(title));
  expect(lost).toEqual([]);
});
