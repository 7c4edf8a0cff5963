// @vitest-environment happy-dom
import { expect, test, vi } from 'vitest';
import { TimelineModel } from './model.svelte.ts';

vi.mock('./subscription.svelte.ts', () => ({
  Subscription: class {
    index = { startNs: -90e6, endNs: 1e9, wallOriginMs: null, series: [], spanTracks: [] };
    extent = this.index;
    annotations = { spans: [], gaps: [] };
  },
}));
vi.mock('../../core/connection.svelte.ts', () => ({ connection: {} }));

test('a recording’s ruler counts from its zero, as notes and --from do, and not from its first data', () => {
  const inputs = { defaultSeries: () => [], showsSpans: () => true, defaultWindowNs: () => 1e9, notes: () => [] };
  let model;
  const destroy = $effect.root(() => void (model = new TimelineModel({ source: 'recording', ...inputs })));
  expect(model.clock.format(200e6, 1e6)).toBe('200 ms');
  destroy();
});
