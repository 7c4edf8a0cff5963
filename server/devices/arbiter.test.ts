import { expect, test } from 'vitest';
import { Arbiter } from './arbiter.ts';

const claim = (owner, purpose = 'a run') => ({ device: 'gpu', resource: 'kernels', owner, purpose });

test('a held resource names its holder, and other devices are free', () => {
  const arbiter = new Arbiter(() => {});
  const lease = arbiter.take(claim('first', 'gemm'));
  expect(() => arbiter.take(claim('second'))).toThrow('held by first for gemm');
  arbiter.take({ ...claim('second'), device: 'other' });
  lease.release();
  arbiter.take(claim('second'));
  lease.release();
  expect(arbiter.leases().map(({ owner }) => owner)).toEqual(['second', 'second']);
});

test('one owner’s backlog does not starve another', async () => {
  const arbiter = new Arbiter(() => {});
  const served = [];
  const turns = ['a', 'a', 'a', 'b', 'b', 'c'].map((owner) => arbiter.acquire(claim(owner)));
  await Promise.all(
    turns.map(async (turn) => {
      const lease = await turn;
      served.push(arbiter.leases()[0].owner);
      lease.release();
    }),
  );
  expect(served.join('')).toBe('abcaba');
});

test('a waiter hears its position, and can leave the queue', async () => {
  const arbiter = new Arbiter(() => {});
  const held = arbiter.take(claim('a'));
  const abort = new AbortController();
  const leaving = arbiter.acquire(claim('b'), { signal: abort.signal });
  const positions = [];
  const staying = arbiter.acquire(claim('c'), { onPosition: (position) => positions.push(position) });
  abort.abort();
  await expect(leaving).rejects.toMatchObject({ kind: 'cancelled' });
  held.release();
  await staying;
  expect(positions).toEqual([2, 1]);
});
