import { closeSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadAddon } from '../addons.ts';
import { MailReader, isEmpty, openMailbox, post, requireMailboxes } from './mailbox.ts';

test('parts come out as they were posted, and the mailbox is free again even if their reader fails', () => {
  const mailbox = openMailbox()!;
  onTestFinished(() => closeSync(mailbox));
  const reader = new MailReader();
  expect(isEmpty(mailbox)).toBe(true);

  post(mailbox, [Uint8Array.of(1, 2), Uint8Array.of(3, 4, 5)]);
  expect(isEmpty(mailbox)).toBe(false);
  const parts: number[][] = [];
  reader.collect(mailbox, (next) => [2, 3].forEach((bytes) => parts.push([...new Uint8Array(next(bytes), 0, bytes)])));
  expect([parts, isEmpty(mailbox)]).toEqual([
    [
      [1, 2],
      [3, 4, 5],
    ],
    true,
  ]);

  post(mailbox, [Uint8Array.of(6)]);
  expect(() => reader.collect(mailbox, (next) => next(100))).toThrow('cut short');
  expect(isEmpty(mailbox)).toBe(true);
});

test('a system that refuses the call costs only what needs a mailbox, and that is told why', () => {
  const create = vi.spyOn(loadAddon<{ create(): number }>('memory-file'), 'create').mockImplementation(() => {
    throw new Error('memfd_create failed: Operation not permitted');
  });
  onTestFinished(() => create.mockRestore());
  expect(openMailbox()).toBeUndefined();
  expect(requireMailboxes).toThrow('refused (memfd_create failed: Operation not permitted)');
});
