import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { applyUpdate } from '../../protocol/topics.ts';
import { Channel } from './channel.ts';
import { Collection } from './collection.ts';

/** Connects, takes one update and drops, as a flaky client does. */
async function nextUpdate(topic, scope?, after?) {
  const updates = topic.follow(scope, after, new AbortController().signal);
  const { value } = await updates.next();
  await updates.return();
  return value;
}

test('a subscriber that reconnects gets only what changed', async () => {
  const collection = new Collection();
  collection.set('a', 1);
  collection.set('b', 2);
  const [position, first] = await nextUpdate(collection);
  collection.set('a', 1);
  collection.set('c', 3);
  collection.delete('b');
  expect(first).toEqual({
    type: 'snapshot',
    items: [
      ['a', 1],
      ['b', 2],
    ],
  });
  expect((await nextUpdate(collection, undefined, position))[1]).toEqual({
    type: 'changes',
    set: [['c', 3]],
    removed: ['b'],
  });
});

test('a position from another run of the server, or past the backlog, starts afresh', async () => {
  const [foreign] = await nextUpdate(new Channel());
  const channel = new Channel({ backlog: 2 });
  const [position] = await nextUpdate(channel);
  channel.emit('a');
  expect((await nextUpdate(channel, undefined, position))[1]).toEqual({ type: 'events', events: ['a'] });
  expect((await nextUpdate(channel, undefined, foreign))[1]).toEqual({ type: 'reset' });
  for (const event of 'bcdef') channel.emit(event);
  expect((await nextUpdate(channel, undefined, position))[1]).toEqual({ type: 'reset' });
});

test('however changes and reconnects interleave, a mirror of one scope equals the server', async () => {
  const change = fc.tuple(fc.nat(7), fc.option(fc.nat(3)));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(change)), async (rounds) => {
      const collection = new Collection({ backlog: 3, scopeOf: ({ id }) => String(id % 2) });
      let [position, mirror] = [undefined, new Map()];
      for (const [round, changes] of rounds.entries()) {
        for (const [id, value] of changes)
          value === null ? collection.delete(`${id}`) : collection.set(`${id}`, { id, value });
        collection.set('100', { id: 100, value: round });
        const [next, update] = await nextUpdate(collection, '0', position);
        [position, mirror] = [next, applyUpdate(mirror, update)];
        expect(new Set(mirror.values())).toEqual(new Set(collection.values('0')));
      }
    }),
    { seed: 20270102 },
  );
});

test('work that serves a subscriber ends with it', async () => {
  const log = [];
  const onSubscribe = (scope) => {
    log.push(`start ${scope}`);
    return () => log.push('stop');
  };
  const controller = new AbortController();
  for await (const _ of new Channel({ onSubscribe }).follow('p', undefined, controller.signal))
    setImmediate(() => controller.abort());
  expect(log).toEqual(['start p', 'stop']);
});
