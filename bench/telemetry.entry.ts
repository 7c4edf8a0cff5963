// What an unwatched server spends on telemetry and its history, beside the same services with sampling stopped.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pino from 'pino';
import { App } from '../server/app.ts';
import { sysmanLibrary } from '../server/telemetry/sysman/library.ts';
import { telemetry } from '../server/telemetry/telemetry.ts';
import { feed } from '../server/timeline/feed.ts';
import { liveTimeline } from '../server/timeline/live.ts';

const SETTLE_MS = 10_000;
const MEASURE_MS = 20_000;

/** Of all its threads, to the nanosecond: the ticks in /proc/PID/stat are too coarse for short wake-ups. */
function cpuNs(pid: number): number {
  const threads = readdirSync(`/proc/${pid}/task`);
  return threads.reduce(
    (sum, thread) => sum + parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8')),
    0,
  );
}

async function percentOfACore(pids: number[]): Promise<number[]> {
  await sleep(SETTLE_MS);
  const before = pids.map(cpuNs);
  await sleep(MEASURE_MS);
  return pids.map((pid, place) => Number(((100 * (cpuNs(pid) - before[place])) / (MEASURE_MS * 1e6)).toFixed(2)));
}

async function measure(model: string): Promise<Record<string, number>> {
  const dataDir = mkdtempSync(path.join(os.tmpdir(), 'zescope-bench-'));
  const app = new App({ mode: 'serve', dataDir, simulate: model, env: process.env }, pino({ level: 'silent' }));
  try {
    app.get(liveTimeline);
    const stop = await app.get(telemetry).sample();
    let frequencyRows = 0;
    const table = `${(await app.get(telemetry).read())[0].uuid}/${model === 'max' ? 0 : '-'}/Frequency`;
    app.get(feed).subscribe({ append: (batch) => (frequencyRows += batch.table === table ? batch.endNs.length : 0) });
    const [server, host] = await percentOfACore([process.pid, (await app.get(sysmanLibrary).host.pid())!]);
    await stop();
    assert(frequencyRows >= (SETTLE_MS + MEASURE_MS) / 250, `only ${frequencyRows} frequency samples were taken`);
    const [stopped] = await percentOfACore([process.pid]);
    return { 'server %': server, 'host with driver %': host, 'not sampling %': stopped };
  } finally {
    await app.close();
    rmSync(dataDir, { recursive: true, force: true });
  }
}

console.table({ arc: await measure('arc'), max: await measure('max') });
