import { expect, test } from 'vitest';
import { Outbox } from './outbox.ts';

test('events wait while the pipe is full, and then go in order', async () => {
  const emitted: number[] = [];
  const pipe = {
    backlogBytes: 0,
    emit({ id, bytes }) {
      emitted.push(id);
      this.backlogBytes += bytes;
    },
  };
  const outbox = new Outbox(pipe);
  void outbox.send([1, 2].map((id) => ({ id, bytes: id === 1 ? 2 ** 30 : 1 })));
  const last = outbox.send([{ id: 3, bytes: 1 }]);
  expect(emitted).toEqual([1]);
  pipe.backlogBytes = 0;
  await last;
  expect(emitted).toEqual([1, 2, 3]);
});
