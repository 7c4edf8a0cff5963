import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Gap, Span } from '../../../shared/model/sink.ts';
import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
import type { App, Config } from '../../app/app.ts';
import { nativePath } from '../../system/paths.ts';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import type { Conditions } from '../../devices/simulator/testing/types.ts';
import type { Model } from '../../devices/simulator/variables.ts';
import { temporaryFolder, testApp } from '../../testing/app.ts';
import { feed } from '../../live/feed.ts';
import { telemetry } from '../telemetry.ts';

/** Keeps all that an app's feed carries. It counts as a viewer, so rows come promptly. */
export function recordFeed(app: App, { watching = true } = {}) {
  const live = app.get(feed);
  const rows: {
    device: string;
    tile: number | null;
    name: string;
    value: number;
    endNs: bigint;
    durationNs: number;
  }[] = [];
  const spans = new Map<string | undefined, Span>();
  const gaps: Gap[] = [];
  live.subscribe({
    append({ table, baseNs, endNs, durationNs, columns }) {
      const { device, tile, columns: named } = live.table(table)!;
      for (const [column, { name }] of named.entries()) {
        for (const [row, offset] of endNs.entries()) {
          const value = Number(columns[column][row]);
          rows.push({ device, tile, name, value, endNs: baseNs + BigInt(offset), durationNs: durationNs[row] });
        }
      }
    },
    span: (span) => void spans.set(span.id, span),
    gap: (gap) => void gaps.push(gap),
  });
  if (watching) onTestFinished(live.watch());

  const rowsOf = (name: string, location: { device?: string; tile?: number | null } = {}) =>
    rows.filter(
      (row) => row.name === name && Object.entries(location).every(([key, value]) => row[key as 'tile'] === value),
    );
  return {
    gaps,
    spans: () => [...spans.values()],
    rowsOf,
    valuesOf: (...args: Parameters<typeof rowsOf>) => rowsOf(...args).map(({ value }) => value),
    /** Waits for that many more rows of a series. */
    async more(count: number, ...args: Parameters<typeof rowsOf>) {
      const wanted = rowsOf(...args).length + count;
      await expect.poll(() => rowsOf(...args).length).toBeGreaterThanOrEqual(wanted);
    },
  };
}

/** An app on a simulated machine, which has not yet touched the driver. */
export function simulated(model: Model, conditions: Partial<Conditions> = {}, config: Partial<Config> = {}) {
  const sim = testSimulator(model, conditions);
  const { app, api } = testApp({ ...config, env: { ...sim.env, ...config.env } });
  const service = app.get(telemetry);
  return { sim, app, api, service, card: async (position = 0) => (await service.read())[position] };
}

/** The same, sampling. */
export async function sampling(...args: Parameters<typeof simulated>) {
  const machine = simulated(...args);
  const seen = recordFeed(machine.app);
  return { ...machine, seen, stop: await machine.service.sample() };
}

export function sensorOf(card: CardTelemetry, kind: string, name: string, tile: number | null = null) {
  const found = card.sensors.find((sensor) => sensor.kind === kind && sensor.name === name && sensor.tile === tile);
  if (!found) throw new Error(`There is no ${kind} sensor "${name}" on tile ${tile}.`);
  return { ...found.notes, ...found.readings };
}

/** Makes native/nvml/testing/fake.cc the machine's NVML. */
export function fakeNvmlEnv() {
  const folder = temporaryFolder();
  symlinkSync(nativePath('fake-nvml.so'), path.join(folder, 'libnvidia-ml.so.1'));
  return { LD_LIBRARY_PATH: folder, FAKE_NVML_LOST: path.join(folder, 'lost') };
}
