import { expect } from 'vitest';
import { listDevices } from '../../../shared/api/devices.ts';
import { tableId, type Batch } from '../../../shared/model/series.ts';
import { copyOfBatch, type Gap } from '../../../shared/model/sink.ts';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import type { Conditions } from '../../devices/simulator/testing/types.ts';
import type { Model } from '../../devices/simulator/variables.ts';
import { testApp } from '../../testing/app.ts';
import { feed } from '../../live/feed.ts';
import { counters } from '../counters.ts';
import type { SubscribeRequest } from '../claim.ts';

export interface RigOptions {
  conditions?: Partial<Conditions>;
  env?: NodeJS.ProcessEnv;
  simulateCatalogue?: string;
}

/** An app on a simulated machine, with all that reaches its feed kept for inspection. */
export function rig(model: Model, { conditions, env, simulateCatalogue }: RigOptions = {}) {
  const sim = testSimulator(model, conditions);
  const { app, api } = testApp({ simulate: model, simulateCatalogue, env: { ...sim.env, ...env } });
  const batches: Batch[] = [];
  const gaps: Gap[] = [];
  app
    .get(feed)
    .subscribe({ append: (batch) => void batches.push(copyOfBatch(batch)), gap: (gap) => void gaps.push(gap) });

  /** One table's rows so far. */
  function table(location: { device: string; tile: number | null; group: string }) {
    const id = tableId(location);
    const own = () => batches.filter((batch) => batch.table === id);
    const declared = () => app.get(feed).table(id)!;
    const values = (name: string) => {
      const position = declared().columns.findIndex((column) => column.name === name);
      return own().flatMap(({ columns }) => [...columns[position]]);
    };
    const count = () => own().reduce((rows, { endNs }) => rows + endNs.length, 0);
    return {
      declared,
      values,
      count,
      sum: (name: string) => values(name).reduce<bigint>((sum, value) => sum + BigInt(value), 0n),
      ends: () => own().flatMap(({ baseNs, endNs }) => Array.from(endNs, (ns) => baseNs + BigInt(ns))),
      /** Waits until it has this many more rows. */
      grows: (rows = 1) => expect.poll(count, { interval: 10 }).toBeGreaterThanOrEqual(count() + rows),
    };
  }

  return {
    sim,
    app,
    api,
    gaps,
    table,
    devices: async () => (await api.call(listDevices, {})).devices.filter(({ kind }) => kind === 'level-zero'),
    async stream(events: string[], request: Partial<SubscribeRequest> = {}) {
      const subscription = await app
        .get(counters)
        .subscribe({ events, periodNs: 1_000_000, owner: 'ada', purpose: 'a test', ...request });
      const streams = subscription.streams();
      return { ...subscription, info: streams[0], rows: table(streams[0]), all: streams.map(table) };
    },
    /** Closes the app, and checks that the driver saw no rule broken and no handle left. */
    async finish() {
      await app.close();
      const snapshot = sim.read();
      expect(snapshot.violations).toEqual([]);
      expect(snapshot.handles).toEqual({});
      return snapshot;
    },
  };
}
