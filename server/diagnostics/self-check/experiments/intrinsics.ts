import { group as groupBy } from 'd3-array';
import { hasDualSubslices } from '../../../../shared/kernels/ip-version.ts';
import { sumOf } from '../../../../shared/base/numbers.ts';
import { formatCount, formatNumber, formatValue, plural } from '../../../../shared/base/units.ts';
import { LOCATION } from '../../../kernels/runner/record-layout.ts';
import { SURVEY_GROUP_SIZE, surveyThreads, type ThreadSurvey, type Thread } from '../thread-survey.ts';
import { unsupported, type Experiment, type Judgement } from '../experiment.ts';
import { rangeOf, rangeText } from '../ranges.ts';

/** The bits that the probes keep of each id. */
const ID_BITS = {
  slice: 32 - LOCATION.slice,
  dualSubslice: LOCATION.slice - LOCATION.dualSubslice,
  subslice: LOCATION.dualSubslice - LOCATION.subslice,
  eu: LOCATION.subslice - LOCATION.core,
  slot: LOCATION.core - LOCATION.slot,
};
const ID_NAMES = { slice: 'slice', dualSubslice: 'dual subslice', subslice: 'subslice', eu: 'EU', slot: 'thread' };
const IDS = Object.keys(ID_BITS) as (keyof typeof ID_BITS)[];
/** A GPU may boost a little above the clock that it states. */
export const MAX_OVERCLOCK = 1.1;

const coreOf = ({ slice, dualSubslice, subslice, eu }: Thread): string => [slice, dualSubslice, subslice, eu].join();
const placeOf = (thread: Thread): string => `${coreOf(thread)},${thread.slot}`;
const distinct = <Key>(threads: Thread[], keyOf: (thread: Thread) => Key): number => new Set(threads.map(keyOf)).size;
const isValid = ({ start, end }: Thread): boolean => start < end;
const byStart = (threads: Thread[]): Thread[] => threads.filter(isValid).sort((a, b) => Number(a.start - b.start));

/** The cycles from the first start to the last. */
function spreadOf(threads: Thread[]): number {
  const sorted = byStart(threads);
  return sorted.length > 0 ? Number(sorted[sorted.length - 1].start - sorted[0].start) : 0;
}

function overlapsIn(threads: Thread[]): number {
  return byStart(threads).filter(({ start }, at, sorted) => at > 0 && start < sorted[at - 1].end).length;
}

function statedRate({ hardware }: ThreadSurvey): number {
  if (!hardware.cyclesPerSecond) throw unsupported('The driver states no clock rate.');
  return hardware.cyclesPerSecond;
}

export const intrinsics: Experiment<ThreadSurvey> = {
  area: 'intrinsics',
  activity: 'Calling the intrinsics',
  needs: ['kernels'],
  after: ['kernel-answer'],
  observe: surveyThreads,
  assumptions: [
    {
      id: 'intrinsics-build',
      premise: true,
      assumed: 'The release driver builds and runs the intrinsics for the cycle counter, the lanes and the ids.',
      consequence: 'Runs have times but no threads, and kernels that time themselves do not build.',
      judge: ({ threads }: ThreadSurvey): Judgement => ({
        holds: true,
        observed: `${plural(threads.length, 'thread')} wrote a record.`,
      }),
    },
    {
      id: 'sub-group-size',
      assumed: 'A sub-group is a hardware thread as wide as the kernel’s properties say, filled one after another.',
      consequence: 'Thread records are lost or overwrite other memory, and occupancy is wrong.',
      judge: ({ threads, simdWidth, groups }: ThreadSurvey): Judgement => {
        const widths = rangeOf(threads.map(({ width }) => width));
        const expected = groups * Math.ceil(SURVEY_GROUP_SIZE / simdWidth);
        const items = sumOf(threads, ({ lanes }) => lanes);
        return {
          holds:
            threads.every(({ width }) => width === simdWidth) &&
            threads.length === expected &&
            items === groups * SURVEY_GROUP_SIZE,
          observed:
            `They say SIMD${simdWidth}, and sub-groups are ${rangeText(widths)} wide. ${plural(groups, 'work-group')} of ` +
            `${SURVEY_GROUP_SIZE} made ${formatCount(threads.length)} threads, where ${formatCount(expected)} were expected.`,
        };
      },
    },
    {
      id: 'active-lanes',
      assumed: 'At a kernel’s entry, the channel mask has a bit for each work-item of the thread.',
      consequence: 'Findings about partly filled threads are wrong.',
      judge: ({ threads }: ThreadSurvey): Judgement => {
        const pairs = new Set(threads.map(({ activeLanes, lanes }) => `${activeLanes} bits for ${lanes} work-items`));
        return {
          holds: threads.every(({ activeLanes, lanes }) => activeLanes === lanes),
          observed: `It has ${[...pairs].slice(0, 8).join(', and ')}.`,
        };
      },
    },
    {
      id: 'id-ranges',
      assumed: `Ids stay below these: ${IDS.map((id) => `${ID_NAMES[id]} ${2 ** ID_BITS[id]}`).join(', ')}.`,
      consequence: 'Ids spill into each other in a thread’s record, so different EUs share a lane and a clock.',
      judge: ({ threads, hardware }: ThreadSurvey): Judgement => {
        const used = IDS.filter((id) => id !== 'dualSubslice' || hasDualSubslices(hardware));
        const ranges = used.map((id) => ({ id, ...rangeOf(threads.map((thread) => thread[id])) }));
        return {
          holds: ranges.every(({ id, most }) => most < 2 ** ID_BITS[id]),
          observed: `They were: ${ranges.map((range) => `${ID_NAMES[range.id]} ${rangeText(range)}`).join(', ')}.`,
        };
      },
    },
    {
      id: 'core-count',
      assumed: 'Those ids tell apart the EUs, and the threads of each, that the device’s properties state.',
      consequence: 'Occupancy, and findings about idle or overloaded cores, are wrong.',
      judge: ({ threads, hardware: { cores, slotsPerCore = Infinity } }: ThreadSurvey): Judgement => {
        const seen = [...groupBy(threads, coreOf).values()];
        const slots = rangeOf(seen.map((own) => distinct(own, ({ slot }) => slot))).most;
        return {
          // A launch need not reach every EU, but an id that is missing would halve the count.
          holds: seen.length <= cores && seen.length > cores / 2 && slots <= slotsPerCore,
          observed: `They state ${cores} EUs of ${slotsPerCore} threads. The ids gave ${seen.length} of up to ${slots}.`,
        };
      },
    },
    {
      id: 'places-unique',
      assumed: 'No two threads are in one place at once, and the hardware thread id names that same place.',
      consequence: 'Threads are drawn over each other, and more seem to run at once than can.',
      judge: ({ threads }: ThreadSurvey): Judgement => {
        const places = [...groupBy(threads, placeOf).values()];
        const overlaps = sumOf(places, overlapsIn);
        const ids = distinct(threads, ({ hardwareThread }) => hardwareThread);
        const pairs = distinct(threads, (thread) => `${placeOf(thread)} ${thread.hardwareThread}`);
        return {
          holds: overlaps === 0 && ids === places.length && pairs === ids,
          observed: `${plural(places.length, 'place')} had ${plural(ids, 'id')} in ${plural(pairs, 'pairing')}, with ${plural(overlaps, 'overlap')}.`,
        };
      },
    },
    {
      id: 'group-locality',
      assumed: 'A work-group spreads over no more EUs than the device’s properties give a subslice.',
      consequence: 'The limit on occupancy that findings name is wrong.',
      judge: ({ threads, hardware: { coresPerCluster = 1 } }: ThreadSurvey): Judgement => {
        const groups = [...groupBy(threads, ({ group }) => group).values()];
        const spread = rangeOf(groups.map((own) => distinct(own, coreOf)));
        return {
          holds: spread.most <= coresPerCluster,
          observed: `They give it ${coresPerCluster}, and a work-group ran on ${rangeText(spread)}.`,
        };
      },
    },
    {
      id: 'counter-forwards',
      assumed: 'A thread’s second reading of the cycle counter is above its first, in 99 % of threads.',
      consequence: 'The others are counted as invalid and left out, which can skew statistics and findings.',
      judge: ({ threads }: ThreadSurvey): Judgement => {
        const invalid = threads.length - threads.filter(isValid).length;
        return {
          holds: invalid <= threads.length / 100,
          observed: `${formatCount(invalid)} of ${plural(threads.length, 'thread')} ended no later than they began.`,
        };
      },
    },
    {
      id: 'counter-rate',
      assumed: 'The cycle counter counts the core’s clock, which under load is near the highest that is stated.',
      consequence: 'Threads’ times in seconds are wrong by that factor. Their cycles are not affected.',
      judge: (seen: ThreadSurvey): Judgement => {
        const stated = statedRate(seen);
        // The first launches may find the GPU at its idle clock.
        const rate = rangeOf(seen.solos.map(({ cycles, durationNs }) => (cycles * 1e9) / durationNs)).most;
        return {
          holds: rate >= stated / 2 && rate <= stated * MAX_OVERCLOCK,
          observed: `It counted at ${formatValue(rate / 1e6, 'MHz')}, and the stated clock is ${formatValue(stated / 1e6, 'MHz')}.`,
        };
      },
    },
    {
      id: 'counter-per-core',
      assumed: 'The threads of one EU read one counter. Different EUs need not.',
      consequence: 'Threads’ starts cannot be aligned, so only their durations mean anything.',
      judge: (seen: ThreadSurvey): Judgement => {
        const launchCycles = (seen.durationNs * statedRate(seen)) / 1e9;
        const ownSpread = rangeOf([...groupBy(seen.threads, coreOf).values()].map(spreadOf)).most / launchCycles;
        const allSpread = spreadOf(seen.threads) / launchCycles;
        return {
          holds: ownSpread <= MAX_OVERCLOCK,
          observed:
            `Starts on one EU are spread over up to ${formatNumber(ownSpread, 2)} times the launch, and on all over ` +
            `${formatNumber(allSpread, 2)} times, so EUs ${allSpread <= MAX_OVERCLOCK ? 'seem to' : 'do not'} share an origin.`,
        };
      },
    },
  ],
};
