import type { Table } from 'mdast';
import { textOf } from './parse.ts';

/** In characters. A longer word, such as an address, may be broken. */
const LONGEST_WHOLE_WORD = 20;
/** A longer cell wraps whatever its width, so it asks for no more. */
const LONGEST_LINE = 60;
/** What a cell's padding and border take. */
const PADDING = 3;
/** About what fits across a page. */
const PAGE = 80;

interface Column {
  /** What its longest word needs. */
  least: number;
  /** What its longest cell needs. */
  most: number;
}

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/** Each column's part of the table's width. Words stay whole where they can, and long cells get what is left. */
export function columnShares({ align, children }: Table): { shares: number[]; fillsPage: boolean } {
  const columns = (align ?? []).map((_, index): Column => {
    const column = { least: 1, most: 1 };
    for (const cell of children.flatMap((row) => row.children[index] ?? [])) {
      const text = textOf(cell);
      for (const word of text.split(/\s/)) column.least = Math.max(column.least, word.length);
      column.most = Math.max(column.most, text.length);
    }
    return {
      least: Math.min(column.least, LONGEST_WHOLE_WORD) + PADDING,
      most: Math.min(column.most, LONGEST_LINE) + PADDING,
    };
  });
  const [least, most] = [sum(columns.map((each) => each.least)), sum(columns.map((each) => each.most))];
  const stretch = most <= PAGE ? 1 : Math.max(0, PAGE - least) / Math.max(1, most - least);
  const widths = columns.map((each) => each.least + (each.most - each.least) * stretch);
  const total = sum(widths);
  return { shares: widths.map((width) => width / total), fillsPage: most > PAGE };
}
