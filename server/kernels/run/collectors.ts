// Gathers thread tables from the launches that are timed.
import { hasDualSubslices } from '../../../shared/kernels/ip-version.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';
import type { ProbeForm } from '../probes/forms.ts';
import { readRecords } from '../probes/read-records.ts';
import { readOwnRecords } from '../probes/self-timed.ts';
import { SHARES, stitch } from '../probes/shares.ts';
import type { LoadedLaunch, Probed } from './loaded-launch.ts';

/** More tables tell stragglers from chance better, but large ones are costly to keep. */
const TABLES = { few: 3, many: 5, manyUpToRecords: 100_000 };
/** A work-group that is slow in only one of them is no straggler. */
export const ROUNDS_OF_SHARES = 2;

interface Probes {
  form: ProbeForm;
  kernel: Probed;
}

export interface Collected {
  /** The one to show comes first. */
  tables: ThreadTable[];
  /** Set if they are rounds of shares that `putTogether` has yet to stitch: the time of each one's launches. */
  launchNs?: number[][];
}

export interface Collector {
  /** One launch, in nanoseconds. */
  time: () => Promise<number>;
  collect(): Promise<Collected>;
}

/** The records of the latest `writtenOverNs`: those of the probes in some form, or else the kernel's own. */
export async function readTable(
  { session, buffers, prepared }: LoadedLaunch,
  writtenOverNs: number,
  form?: ProbeForm,
): Promise<ThreadTable> {
  const { provenance, hardware } = session;
  const about = { provenance, cyclesPerSecond: hardware.cyclesPerSecond };
  if (form) {
    const written = await session.call('readRecords', null);
    return { ...(await readRecords(written, hardware.dialect, form, prepared.regions, writtenOverNs)), ...about };
  }
  const timing = prepared.timing!;
  const { dualSubslice, ...others } = timing.fields;
  const read: Record<string, Uint8Array> = {};
  for (const name of timing.buffers) read[name] = await session.call('read', { buffers, name, latest: true });
  return {
    ...readOwnRecords(read, hasDualSubslices(hardware) ? timing : { ...timing, fields: others }, prepared.main),
    ...about,
  };
}

/** Keeps the tables of the first few launches, and shows that of median time. */
function wholeLaunches(loaded: LoadedLaunch, probes?: Probes): Collector {
  const kept: { ns: number; table: ThreadTable }[] = [];
  return {
    async time() {
      const ns = await loaded.time(probes?.kernel);
      const isLarge = (kept.at(0)?.table.start.length ?? 0) > TABLES.manyUpToRecords;
      if (kept.length < (isLarge ? TABLES.few : TABLES.many))
        kept.push({ ns, table: await readTable(loaded, ns, probes?.form) });
      return ns;
    },
    collect() {
      const sorted = kept.toSorted((a, b) => a.ns - b.ns).map(({ table }) => table);
      return Promise.resolve({ tables: [...sorted.splice((sorted.length - 1) >> 1, 1), ...sorted] });
    },
  };
}

/** Goes through the shares in turn, past the last timed launch if it must, and shows the steadiest round. */
function roundsOfShares(loaded: LoadedLaunch, { form, kernel }: Probes): Collector {
  const rounds: { launchNs: number[]; table: ThreadTable }[] = [];
  const launchNs: number[] = [];
  let beganMs = 0;
  async function time(): Promise<number> {
    const share = launchNs.length;
    if (share === 0) beganMs = performance.now();
    const ns = await loaded.time({ ...kernel, share });
    if (launchNs.push(ns) < SHARES) return ns;
    const [times, overNs] = [launchNs.splice(0), 1e6 * (performance.now() - beganMs)];
    if (rounds.length < ROUNDS_OF_SHARES)
      rounds.push({ launchNs: times, table: await readTable(loaded, overNs, form) });
    return ns;
  }
  async function collect(): Promise<Collected> {
    while (rounds.length < ROUNDS_OF_SHARES) await time();
    rounds.sort((a, b) => Math.max(...a.launchNs) - Math.max(...b.launchNs));
    return { tables: rounds.map(({ table }) => table), launchNs: rounds.map((round) => round.launchNs) };
  }
  return { time, collect };
}

/** It takes long and needs no runner, so it goes on beside the runner's work. */
export async function putTogether({ tables, launchNs }: Collected): Promise<ThreadTable[]> {
  if (!launchNs) return tables;
  const stitched: ThreadTable[] = [];
  for (const [at, table] of tables.entries()) stitched.push(await stitch(table, launchNs[at]));
  return stitched;
}

export const collectorFor = (loaded: LoadedLaunch, probes?: Probes): Collector =>
  probes?.form.inShares ? roundsOfShares(loaded, probes) : wholeLaunches(loaded, probes);
