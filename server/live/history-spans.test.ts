import { pino } from 'pino';
import { expect, test } from 'vitest';
import { SpanBatcher } from '../../shared/model/span-batch.ts';
import { memoryHistory } from './history-file.ts';
import { usedBytes } from './history-budget.ts';
import { History } from './history.ts';
import { LiveTimeline } from './live.ts';

test('a flood of launches keeps the history in its budget, and the newest are seen before they are committed', () => {
  const [db, budgetBytes] = [memoryHistory(), 2 ** 20];
  const live = new LiveTimeline(new History(db, budgetBytes, pino({ enabled: false })), 2 ** 20);
  live.segment({ clockNs: 0n, wallNs: null });
  const batcher = new SpanBatcher(0n, (batch) => live.spans(batch));
  const type = { device: 'gpu', tile: null, kind: 'kernel', provenance: 'modelled', details: { noise: null } };
  for (let round = 0; round < 20; round++) {
    live.commit();
    expect(usedBytes(db)).toBeLessThanOrEqual(budgetBytes);
    const named = { ...type, name: `round ${round}.` };
    for (let at = round * 6000; at < (round + 1) * 6000; at++)
      batcher.add(named, at * 1000, at * 1000 + 500, 0, [Math.sin(at)]);
    batcher.flush();
  }
  expect([0, 19].map((round) => live.search({ text: `round ${round}.` }).total)).toEqual([0, 6000]);
  expect(live.annotations({ startNs: 119_999_000, endNs: 120e6 }, 1).spans).toMatchObject([
    { name: 'round 19.', details: { noise: Math.sin(119_999) } },
  ]);
});
