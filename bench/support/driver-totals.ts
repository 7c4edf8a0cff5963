import assert from 'node:assert/strict';
import type { Totals } from '../../server/devices/simulator/testing/types.ts';
import type { Summary } from '../../shared/recordings/summary.ts';
import { GROUP } from '../live/lab.ts';

/** Checks a recording of whole streams, one for each tile, against what the driver itself counted of them. */
export function checkAgainstDriver({ series }: Summary, streams: Totals[]): void {
  const recorded = series.filter(({ group }) => group === GROUP);
  const devices = [...new Set(recorded.map(({ device }) => device))].sort();
  for (const { device, tile, reports, overflows, sums, inGaps, means } of streams) {
    const own = recorded.filter((each) => each.device === devices[device] && (each.tile ?? 0) === tile);
    const ofTile = own.some((each) => each.tile !== null) ? own.filter((each) => each.tile !== null) : own;
    assert(ofTile.length > 0);
    for (const { name, count, aggregation, aggregate } of ofTile) {
      // The first report gives no row, and neither does one that spans an overflow.
      assert.equal(count, reports - 1 - overflows, name);
      if (aggregation === 'sum') assert.equal(BigInt(aggregate!), sums[name] - inGaps[name], name);
      if (aggregation === 'mean' && name in means && overflows === 0)
        assert(
          Math.abs(Number(aggregate) - means[name]) <= 1e-4 * means[name],
          `${name}: ${aggregate}, not ${means[name]}`,
        );
    }
  }
}
