import { expect, test } from 'vitest';
import { listEpisodes } from '../../shared/api/telemetry.ts';
import { feed } from '../live/feed.ts';
import { liveTimeline } from '../live/live.ts';
import { nowNs } from '../system/clock.ts';
import { testApp } from '../testing/app.ts';

test('the day’s episodes are listed one by one, however close together', async () => {
  const { app, api } = testApp();
  app.get(liveTimeline);
  const now = nowNs();
  const add = (kind, name, agoS) => {
    const startNs = now - BigInt(agoS * 1e9);
    const where = { device: 'gpu', tile: 0, provenance: 'simulated' } as const;
    app.get(feed).sink.span({ ...where, id: name, kind, name, startNs, endNs: startNs + 1_000_000_000n });
  };
  add('throttle', 'of yesterday', 90_000);
  add('throttle', 'power limit', 20);
  add('alert', 'Hot', 10);
  add('throttle', 'thermal limit', 7);
  const { episodes } = await api.call(listEpisodes, {});
  expect(episodes.map(({ name, startNs, endNs }) => [name, endNs - startNs])).toEqual([
    ['thermal limit', 1e9],
    ['power limit', 1e9],
  ]);
});
