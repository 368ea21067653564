import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { showFile } from './testing/editor.ts';
import { openWorkbench, type Workbench } from './testing/workbench.ts';

const CARD = `const first = <T,>(items: Array<T>) => items[0];
export function Card({ count }) {
  if (count <limit) return <hr />;
  return (
    <section title="It's
      open" onClick={() => { void first<number>([]); }}>
      <>Don't stop {count > 1 ? <b>new</b> : null}</>
    </section>
  );
}
throw 'end';
`;

let berth: TestBerth;
let projectId: string;
let page: Workbench;

beforeAll(async () => {
  berth = await startBerth();
  const project = await berth.openProject({ 'card.tsx': CARD, 'card.jsx': CARD });
  projectId = project.projectId;
  page = await openWorkbench(berth, project.spaceId);
});

test.each(['card.tsx', 'card.jsx'])('JSX in %s is coloured as markup, and the code after it as code', async (path) => {
  await showFile(berth, page, { projectId, path });
  const colours = () =>
    page.$$eval('[data-pane="editor"] .view-line span span', (spans) =>
      Object.fromEntries(
        spans.map((span) => [span.textContent.replaceAll('\u00a0', ' ').trim(), span.className.split(' ')[0]]),
      ),
    );
  const of = await until(async () => {
    const now = await colours();
    return now.throw && now;
  });
  expect([of.hr, of.b]).toEqual([of.section, of.section]);
  expect([of.throw, of.void]).toEqual([of.const, of.const]);
  expect([of["Don't stop"], of.new, of.limit]).toEqual([of.count, of.count, of.count]);
  expect(new Set([of.section, of.onClick, of.const, of.count, undefined]).size).toBe(5);
});
