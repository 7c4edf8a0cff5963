import { expect, test } from 'vitest';
import { forwardingSink } from '../../shared/model/sink.ts';
import { QueryTable } from './query-table.ts';

const SECOND = 1_000_000_000n;

test('rows go out in order of their ends, and one that comes too late for that is a gap', () => {
  const sent = [];
  const table = new QueryTable(
    { device: 'card', tile: null, group: 'G', kind: 'counters', columns: [{ name: 'Threads' }] },
    forwardingSink(({ method, value }) => sent.push(method === 'append' ? [...value.columns[0]] : method)),
  );
  const add = (second: number) =>
    table.add({ startNs: BigInt(second) * SECOND - 10n, endNs: BigInt(second) * SECOND, values: [second] });
  [3, 2, 9].forEach(add);
  table.release(9n * SECOND);
  [1, 8].forEach(add);
  table.release();
  expect(sent).toEqual(['declare', [2, 3], 'gap', [8, 9]]);
});
