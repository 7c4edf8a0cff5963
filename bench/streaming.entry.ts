// 60 counters from the simulated driver to the server's feed, at the shortest period beside the default one.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import os from 'node:os';
import { setTimeout } from 'node:timers/promises';
import pino from 'pino';
import { App } from '../server/app.ts';
import { counters } from '../server/metrics/counters.ts';
import { countersDriver } from '../server/metrics/level-zero/driver.ts';
import { Simulator } from '../server/simulator/testing/simulator.ts';
import type { Model } from '../server/simulator/variables.ts';
import { feed } from '../server/timeline/feed.ts';
import { tableId } from '../shared/model/series.ts';

const SECONDS = 5;
const CLOCK_TICKS_PER_SECOND = 100;

function cpuSeconds(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / CLOCK_TICKS_PER_SECOND;
}

/** Gives the CPU time that each value cost. */
async function measure(model: Model, periodNs: number): Promise<number> {
  const simulator = new Simulator(model);
  const env = { ...process.env, ...simulator.env };
  const app = new App({ mode: 'command', dataDir: os.tmpdir(), simulate: model, env }, pino({ level: 'silent' }));
  const rows = new Map<string, number>();
  let values = 0;
  app.get(feed).subscribe({
    append({ table, endNs, columns }) {
      rows.set(table, (rows.get(table) ?? 0) + endNs.length);
      values += endNs.length * columns.length;
    },
  });
  try {
    const request = { events: ['ComputeExtended'], periodNs, owner: 'bench', purpose: 'a benchmark' };
    const subscription = await app.get(counters).subscribe(request);
    const pids = [(await app.get(countersDriver).host.pid())!, process.pid];
    const before = pids.map(cpuSeconds);
    await setTimeout(SECONDS * 1000);
    const streams = subscription.streams();
    await subscription.release();
    const [host, server] = pids.map((pid, at) => cpuSeconds(pid) - before[at]);

    const { totals } = simulator.read();
    const expected = totals.map(({ reports, overflows }) => reports - 1 - overflows);
    assert.deepEqual(
      streams.map((stream) => rows.get(tableId(stream))),
      expected,
    );
    const dropped = totals.reduce((sum, { droppedReports }) => sum + droppedReports, 0);
    const share = (seconds: number): string => `${Math.round((100 * seconds) / SECONDS)}%`;
    console.log(
      `${model}, ${streams.length} x ${(1e6 / totals[0].periodNs).toFixed(1)} kHz:`,
      `${(values / SECONDS / 1e6).toFixed(2)} M values/s, ${dropped} reports dropped;`,
      `of a core, device host and simulated driver ${share(host)}, server ${share(server)}`,
    );
    return (host + server) / values;
  } finally {
    await app.close();
    simulator.close();
  }
}

const baseline = await measure('arc', 1_000_000);
for (const model of ['arc', 'max'] as const) {
  const cost = await measure(model, 10_000);
  console.log(`  ${(cost * 1e9).toFixed(0)} ns of CPU a value, ${(cost / baseline).toFixed(2)}x that at 1 ms`);
}
