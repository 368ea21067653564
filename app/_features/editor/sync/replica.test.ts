import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { applyEdits, type TextEdit } from '../../../../server/protocol/files/editor.ts';
import { Replica } from './replica.ts';

type Event = { type: 'accepted' | 'stale' | 'changed'; revision: number; edits: TextEdit[] };

test('windows that type at once end with the same text, whatever the order of messages', () => {
  const step = fc.record({
    window: fc.nat(2),
    action: fc.constantFrom('type', 'delete', 'serve', 'hear'),
    at: fc.nat(20),
  });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
      const server = { text: '..........', revision: 0 };
      const windows = [0, 1, 2].map(() => ({
        ...server,
        replica: new Replica(server.text),
        up: [] as Omit<Event, 'type'>[],
        down: [] as Event[],
      }));
      type Window = (typeof windows)[number];
      const kept = new Set<string>();
      const send = (window: Window) => {
        const edits = window.replica.next();
        if (edits) window.up.push({ revision: window.revision, edits });
      };
      const serve = (window: Window) => {
        const change = window.up.shift();
        if (!change) return;
        if (change.revision !== server.revision) return void window.down.push({ ...change, type: 'stale' });
        server.text = applyEdits(server.text, change.edits);
        server.revision++;
        for (const each of windows)
          each.down.push({
            type: each === window ? 'accepted' : 'changed',
            revision: server.revision,
            edits: change.edits,
          });
      };
      const hear = (window: Window) => {
        const event = window.down.shift();
        if (!event) return;
        if (event.type === 'changed') window.text = applyEdits(window.text, window.replica.receive(event.edits));
        else window.replica.accept();
        if (event.type !== 'stale') window.revision = event.revision;
        send(window);
      };
      steps.forEach(({ window: index, action, at }, count) => {
        const window = windows[index]!;
        if (action === 'serve' || action === 'hear') {
          ({ serve, hear })[action](window);
          return;
        }
        const from = Math.min(at, window.text.length);
        const letter = String.fromCharCode(0x100 + count);
        if (action === 'type') kept.add(letter);
        else kept.delete(window.text.charAt(from));
        const edits: TextEdit[] = [
          action === 'type' ? [from, from, letter] : [from, Math.min(from + 1, window.text.length), ''],
        ];
        window.text = applyEdits(window.text, edits);
        window.replica.type(edits);
        send(window);
      });
      while (windows.some(({ up, down }) => up.length + down.length > 0)) {
        windows.forEach(serve);
        windows.forEach(hear);
      }
      expect(windows.map(({ text }) => text)).toEqual([server.text, server.text, server.text]);
      expect(windows[0]!.replica.confirmedText).toBe(server.text);
      expect(new Set(server.text.replaceAll('.', ''))).toEqual(kept);
    }),
    { seed: 7, numRuns: 500 },
  );
});
