import { expect, test } from 'vitest';
import { aliasesOf, groupByCard } from './merge-listings.ts';

const seen = (kind, uuid, pciAddress, more = {}) => ({ kind, uuid, pciAddress, simulated: false, ...more });
const idsOf = (...listings) => groupByCard(listings).map((card) => [card[0].uuid, ...aliasesOf(card)]);

test('joins an Intel card by its address, and keeps every id that it had', () => {
  expect(
    idsOf(
      seen('level-zero', 'core', '0000:03:00.0', { aliases: ['stored'] }),
      seen('level-zero', 'other', '0000:04:00.0'),
      seen('level-zero', 'sysman', '0000:03:00.0'),
      seen('opencl', 'opencl', '0000:03:00.0'),
      seen('opencl', 'other', undefined),
    ),
  ).toEqual([['core', 'stored', 'sysman', 'opencl'], ['other']]);
});

test('keeps apart a simulated card and the real one at its address, partitions, and devices with no address', () => {
  const listings = [
    seen('level-zero', 'simulated', '0000:03:00.0', { simulated: true }),
    seen('opencl', 'real', '0000:03:00.0'),
    seen('nvidia', 'card', '0000:09:00.0'),
    seen('nvidia', 'partition', '0000:09:00.0'),
    seen('level-zero', 'one', undefined),
    seen('cpu', 'cpu', undefined),
  ];
  expect(idsOf(...listings)).toEqual(listings.map(({ uuid }) => [uuid]));
});
