// A device's ceilings, measured once and kept in the data folder.
import { hash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { ceilingNames, type CeilingName, type DeviceCeilings } from '../../../shared/kernels/ceilings.ts';
import { runsKernelsOnCpu } from '../../../shared/model/device.ts';
import type { App } from '../../app/app.ts';
import { writeOutput } from '../../system/atomic-write.ts';
import { nowNs } from '../../system/clock.ts';
import type { DeviceSession } from '../run/session.ts';
import { measureCeiling } from './ceilings.ts';

/** Ceilings that were measured beside other work are measured again after this long. */
const DOUBT_MS = 3_600_000;

const rate = z.number().positive().optional();
const kept = z.object({ fp32: rate, fp64: rate, memory: rate, local: rate, doubtedMs: z.number().optional() });
type Kept = z.output<typeof kept>;

/** Another driver or a pinned clock has other ceilings. */
function fileOf({ config }: App, { device, hardware, pinnedMHz }: DeviceSession): string {
  const key = JSON.stringify([device.uuid, device.name, device.driver, hardware.cores, pinnedMHz]);
  return path.join(config.dataDir, 'ceilings', `${hash('sha256', key).slice(0, 16)}.json`);
}

/** A file that is missing or damaged costs only a new measurement. */
const read = (file: string): Promise<Kept> =>
  readFile(file, 'utf8')
    .then((text) => kept.parse(JSON.parse(text)))
    .catch(() => ({}));

/** A ceiling is the best rate ever seen, so a measurement beside other work cannot lower it. */
export async function keepCeilings(app: App, session: DeviceSession, measured: Kept): Promise<DeviceCeilings> {
  const file = fileOf(app, session);
  const before = await read(file);
  const best = { ...before, ...measured };
  for (const name of ceilingNames) if (before[name]) best[name] = Math.max(before[name], best[name]!);
  try {
    await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
    await writeOutput(file, JSON.stringify({ device: session.device.name, ...best }));
  } catch (error) {
    app.log.warn({ err: error }, 'The ceilings could not be kept');
  }
  return best;
}

/** Measures those that are not kept, and those in `again`. */
export async function ceilingsOf(
  app: App,
  session: DeviceSession,
  names: CeilingName[],
  again: CeilingName[] = [],
): Promise<DeviceCeilings> {
  const known = await read(fileOf(app, session));
  const isDue = known.doubtedMs !== undefined && Date.now() - known.doubtedMs > DOUBT_MS;
  const wanted = ceilingNames.filter((name) => (known[name] ? isDue || again.includes(name) : names.includes(name)));
  if (wanted.length === 0) return known;
  const startNs = nowNs();
  const measured: DeviceCeilings = {};
  for (const name of wanted) measured[name] = await measureCeiling(session, name);
  const isDisturbed = runsKernelsOnCpu(session.device)
    ? os.loadavg()[0] > os.availableParallelism()
    : (await session.disturbanceSince(startNs)) !== undefined;
  const doubtedMs = isDisturbed ? Date.now() : isDue ? undefined : known.doubtedMs;
  return keepCeilings(app, session, { ...measured, doubtedMs });
}
