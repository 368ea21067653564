import type { Database } from 'better-sqlite3';
import type { Hit } from '../../../protocol/agents/knowledge.ts';
import { compoundsOf, termsOf } from '../text/words.ts';

/** A word in more chunks than this tells little, and scoring them all is most of a query's time. */
const COMMON = 10_000;
/** The constant of reciprocal rank fusion, as in the paper that introduced it. */
const FUSION = 60;
const HITS_PER_SOURCE = 2;
const MAX_COMPOUNDS = 8;

/** The ids of the chunks that best match a query's words, by BM25. Paths and headings count double. */
export function byWords(db: Database, query: string, limit: number): number[] {
  const count = db.prepare<[string], number>(`SELECT count(*) FROM (SELECT 1 FROM words(?) LIMIT ${COMMON})`).pluck();
  // Each mention of a term adds to the score, so this puts an identifier itself ahead of text that has its parts.
  const compounds = compoundsOf(query).slice(0, MAX_COMPOUNDS);
  const terms = [...termsOf(query), ...compounds, ...compounds]
    .map((term) => ({ phrase: `"${term}"`, chunks: count.get(`"${term}"`) ?? 0 }))
    .filter(({ chunks }) => chunks > 0);
  if (terms.length === 0) return [];
  const rare = terms.filter(({ chunks }) => chunks < COMMON).map(({ phrase }) => phrase);
  const best = (match: string, bound = ''): number[] =>
    db
      .prepare<[string], number>(
        `SELECT id FROM (SELECT rowid AS id, bm25(words, 2, 2, 1) AS score FROM words(?) ${bound})
         ORDER BY score LIMIT ${limit}`,
      )
      .pluck()
      .all(match);
  if (rare.length > 0) return best(rare.join(' OR '));
  // With only common words, the chunks that are named for them come first, then the best of a sample of the rest.
  const phrases = terms.map(({ phrase }) => phrase);
  const named = best(`{title heading}: (${phrases.join(' AND ')})`, `LIMIT ${COMMON}`);
  const withAll = best(phrases.join(' AND '), `LIMIT ${COMMON}`);
  const rest = withAll.length > 0 ? withAll : best(phrases.join(' OR '), `LIMIT ${COMMON}`);
  return [...new Set([...named, ...rest])].slice(0, limit);
}

/** Merges rankings by place alone, since their scores cannot be compared. */
export function fuse(rankings: Record<Hit['foundBy'][number], number[]>): { id: number; foundBy: Hit['foundBy'] }[] {
  const found = new Map<number, { id: number; score: number; foundBy: Hit['foundBy'] }>();
  for (const way of ['words', 'meaning'] as const) {
    for (const [place, id] of rankings[way].entries()) {
      const { score = 0, foundBy = [] } = found.get(id) ?? {};
      found.set(id, { id, score: score + 1 / (FUSION + place), foundBy: [...foundBy, way] });
    }
  }
  return [...found.values()].sort((a, b) => b.score - a.score);
}

/** Moves a source's further hits behind those of the others, so that one long file does not fill the list. */
export function spread(hits: Hit[]): Hit[] {
  const counts = new Map<string, number>();
  const [first, further]: [Hit[], Hit[]] = [[], []];
  for (const hit of hits) {
    const count = (counts.get(hit.path) ?? 0) + 1;
    counts.set(hit.path, count);
    (count > HITS_PER_SOURCE ? further : first).push(hit);
  }
  return [...first, ...further];
}
