// A built server that streams 60 counters from the simulated driver, for the benchmarks of what viewers get.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve, type TestServer } from '../../server/testing/serve.ts';
import type { LiveViewer } from '../../server/testing/viewer.ts';
import { listStreams, startStreaming } from '../../shared/api/metrics.ts';
import { getBuckets, getTimeline } from '../../shared/api/timeline.ts';
import { tableId, type Series } from '../../shared/model/series.ts';
import { LIVE } from '../../shared/protocol/messages.ts';

export const GROUP = 'ComputeExtended';
export const PERIOD_NS = { at20kHz: 50_000, at100kHz: 10_000 };

/** Older rows may have lost detail in the ring since a viewer was sent them. */
const CHECKED = { ns: 2e9, buckets: 128 };

export interface Lab {
  server: TestServer;
  /** The streamed counters that can be plotted, in their group's order. */
  series: Series[];
  grantedPeriodNs: number;
  /** The same as text, such as `37.6 kHz`. */
  rate: string;
}

async function until<Value>(read: () => Promise<Value | undefined | null | false>): Promise<Value> {
  for (;;) {
    const value = await read();
    if (value) return value;
    await sleep(50);
  }
}

export async function withLab<Result>(
  periodNs: number,
  work: (lab: Lab) => Promise<Result>,
  serveArgs: string[] = [],
  options: Parameters<typeof serve>[1] = {},
): Promise<Result> {
  const server = await serve(['--simulate', 'arc', ...serveArgs], options);
  try {
    const { api } = server;
    await api.call(startStreaming, { device: 0, events: [GROUP], periodNs });
    const stream = await until(async () =>
      (await api.call(listStreams, {})).streams.find(
        ({ group, grantedPeriodNs }) => group === GROUP && grantedPeriodNs,
      ),
    );
    const series = await until(async () => {
      const index = await api.call(getTimeline, { source: LIVE });
      const streamed = index.series.filter(
        (one) => tableId(one) === tableId(stream) && one.aggregation !== 'none' && !one.isDerived,
      );
      return streamed.length > 0 && streamed;
    });
    const grantedPeriodNs = stream.grantedPeriodNs!;
    return await work({ server, series, grantedPeriodNs, rate: `${(1e6 / grantedPeriodNs).toFixed(1)} kHz` });
  } finally {
    await server.stop();
  }
}

/** What a viewer has pieced together from its updates must be what one query gives, short of the buckets still filling. */
export async function checkPicture({ api }: TestServer, { view, picture }: LiveViewer): Promise<void> {
  assert(Number.isFinite(picture.newestNs()), 'A viewer got no buckets: the server is too far behind.');
  const bucketNs = 2 ** picture.level;
  const endNs = picture.newestNs() - 2 * bucketNs;
  const pixels = Math.min(CHECKED.buckets, Math.ceil(Math.min(view.endNs / 2, CHECKED.ns) / bucketNs));
  const query = { source: LIVE, series: view.series, startNs: endNs - pixels * bucketNs, endNs, pixels };
  const { buckets } = await api.call(getBuckets, query);
  let compared = 0;
  for (const [position, id] of view.series.entries()) {
    const { first, count, max } = buckets[id];
    for (let at = 0; at < count.length; at++) {
      const held = picture.maxima[position].get(first + at);
      assert.equal(held, count[at] > 0 ? max[at] : undefined, `A viewer has a wrong bucket of ${id}.`);
      if (held !== undefined) compared++;
    }
  }
  assert(compared > 0, 'Nothing was compared.');
}
