import type { Finding } from '../finding.ts';
import type { ThreadTable } from '../table.ts';
import { scheduleOf, type Schedule, type Timing } from '../timing.ts';
import { idleCores, lastWave, unevenCores } from './balance.ts';
import { invalidRecords } from './invalid-records.ts';
import { probeCost } from './probe-cost.ts';
import { simdLanes } from './simd-lanes.ts';
import { stragglers } from './stragglers.ts';

export function findingsOf(timing: Timing, repeatTables: ThreadTable[] = []): Finding[] {
  let schedules: Schedule[] | undefined;
  // Repeats are compared by durations and per core, so they need no tickets fitted. Most launches need no comparing.
  const repeats = (): Schedule[] =>
    (schedules ??= repeatTables.map((table) =>
      scheduleOf({ ...table, ticket: undefined, endTicket: undefined }, timing.context),
    ));
  const tails = [stragglers(timing, repeatTables), lastWave(timing)].filter((finding) => finding !== null);
  return [
    invalidRecords(timing),
    ...tails,
    idleCores(timing, repeats),
    unevenCores(timing, repeats, tails),
    simdLanes(timing),
    probeCost(timing.context.probe),
  ].filter((finding) => finding !== null);
}
