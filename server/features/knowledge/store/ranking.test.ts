import { expect, test } from '@jest/globals';
import { openDatabase } from './database.ts';
import { byWords } from './ranking.ts';

test('a rare word decides a query, and with only common ones the chunk named for them comes first', () => {
  const db = openDatabase(':memory:');
  db.exec(`
    WITH RECURSIVE each (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM each WHERE id < 12000)
    INSERT INTO words (rowid, title, heading, body) SELECT id, 'page', '', 'user account' FROM each;
    INSERT INTO words (rowid, title, heading, body) VALUES (12001, 'user', 'account', 'code'), (12002, '', '', 'walrus')`);
  expect(byWords(db, 'user walrus', 3)).toEqual([12_002]);
  expect(byWords(db, 'user account', 3)).toEqual([12_001, expect.any(Number), expect.any(Number)]);
  db.close();
});
