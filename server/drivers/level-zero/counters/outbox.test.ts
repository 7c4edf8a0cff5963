import { expect, test } from 'vitest';
import { Outbox } from './outbox.ts';

test('items wait until the last post is taken, and then go in order, as many together as fit', async () => {
  const posts: number[][] = [];
  let isFree = true;
  const outbox = new Outbox({
    bytesOf: ({ bytes }) => bytes,
    isFree: () => isFree,
    post(items) {
      posts.push(items.map(({ id }) => id));
      isFree = false;
    },
  });
  const first = outbox.send([1, 2, 3].map((id) => ({ id, bytes: id === 1 ? 2 ** 30 : 1 })));
  const last = outbox.send([{ id: 4, bytes: 1 }]);
  expect(posts).toEqual([[1]]);
  isFree = true;
  await first;
  expect(posts).toEqual([[1], [2, 3]]);
  isFree = true;
  await last;
  await outbox.send([]);
  expect(posts).toEqual([[1], [2, 3], [4]]);
});
