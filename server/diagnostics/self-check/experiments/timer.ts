import { formatCount, formatDuration, formatPercent } from '../../../../shared/base/units.ts';
import { DRIFT, launchTime, type DeviceTimer, type Timestamps } from '../../../kernels/runner/timestamps.ts';
import { NotChecked, type Experiment, type Judgement } from '../experiment.ts';
import { withLoaded, type Timed } from '../launches.ts';
import { rangeOf, rangeText } from '../ranges.ts';
import { launchRepeatedly, lengthened, workload } from '../workload.ts';

/** Over half a second, an error of 0.1 % is well above that of pairing the clocks. */
const LAUNCHES = { times: 10, restMs: 50 };

interface Stamped {
  timer: DeviceTimer;
  launches: (Timestamps & Pick<Timed, 'beforeNs' | 'afterNs'>)[];
}

function anchorsOf({ launches }: Stamped): NonNullable<Timestamps['anchor']>[] {
  const anchors = launches.flatMap(({ anchor }) => anchor ?? []);
  if (anchors.length === launches.length) return anchors;
  throw new NotChecked({ reason: 'failed', message: 'zeDeviceGetGlobalTimestamps failed.' });
}

export const timer: Experiment<Stamped> = {
  area: 'clocks',
  activity: 'Timing kernels by both clocks',
  needs: ['kernels'],
  after: ['kernel-answer'],
  observe: (subject) =>
    withLoaded(subject, { launch: workload }, async (loaded) => {
      const launches = await launchRepeatedly(loaded, await lengthened(loaded), LAUNCHES);
      return {
        timer: launches[0].raw!.timer,
        launches: launches.map(({ raw, beforeNs, afterNs }) => ({ ...raw!.stamps, beforeNs, afterNs })),
      };
    }),
  assumptions: [
    {
      id: 'host-clock',
      assumed: 'The driver pairs the GPU’s clock with the host’s CLOCK_MONOTONIC_RAW.',
      consequence: 'Counters and kernels are shifted against telemetry and against each other.',
      judge: ({ launches }: Stamped): Judgement => {
        const errors = launches.flatMap(({ anchor, beforeNs, afterNs }) =>
          anchor ? Math.max(0, Number(beforeNs - anchor.hostNs), Number(anchor.hostNs - afterNs)) : [],
        );
        const [paired, { most }] = [
          `It paired them for ${errors.length} of ${launches.length} launches`,
          rangeOf(errors),
        ];
        const where = most > 0 ? `up to ${formatDuration(most)} outside the call` : 'always within the call';
        return {
          holds: errors.length === launches.length && most === 0,
          observed: errors.length > 0 ? `${paired}, at a host time ${where}.` : `${paired}.`,
        };
      },
    },
    {
      id: 'timer-frequency',
      assumed: 'The GPU’s clock ticks as often as the device’s properties say, to 0.1 %.',
      consequence: 'Every kernel time is wrong by that factor, or is given up for the host’s rougher one.',
      judge: (seen: Stamped): Judgement => {
        const { ticksPerSecond, timestampBits } = seen.timer;
        const anchors = anchorsOf(seen);
        const [first, last] = [anchors[0], anchors[anchors.length - 1]];
        const ticks = Number(BigInt.asUintN(timestampBits, last.ticks - first.ticks));
        const measured = (ticks * 1e9) / Number(last.hostNs - first.hostNs);
        return {
          holds: measured <= ticksPerSecond * DRIFT && measured >= ticksPerSecond / DRIFT,
          observed: `They say ${formatCount(ticksPerSecond)} a second, and it ticked ${formatCount(measured)} times.`,
        };
      },
    },
    {
      id: 'timestamp-widths',
      assumed: 'Both timers state a width of 32 to 64 bits, and kernel timestamps are the low bits of the GPU’s clock.',
      consequence: 'Kernels are placed on the timeline by when the host saw them end, and traces are unaligned.',
      judge: (seen: Stamped): Judgement => {
        const { timer, launches } = seen;
        const widths = [timer.timestampBits, timer.kernelTimestampBits];
        const lastTicks = anchorsOf(seen)[launches.length - 1].ticks;
        const placed = launches.filter((stamps) => launchTime(stamps, timer).startNs !== undefined).length;
        const [clock, start] = [lastTicks, launches[launches.length - 1].startTicks].map((ticks) => ticks.toString(16));
        return {
          holds: widths.every((bits) => bits >= 32 && bits <= 64) && placed === launches.length,
          observed:
            `The clock has ${widths[0]} bits and kernel timestamps ${widths[1]}. ${placed} of ${launches.length} launches ` +
            `lie between their call and its return. The last was called at 0x${clock} and began at 0x${start}.`,
        };
      },
    },
    {
      id: 'kernel-duration',
      assumed: 'A kernel’s timestamps span most of the time that the host waits for it, and never more.',
      consequence: 'Kernel times, sweeps, comparisons and traces are wrong, or fall back on the host’s clock.',
      judge: ({ timer, launches }: Stamped): Judgement => {
        const shares = launches.flatMap((stamps) => {
          const { durationNs } = launchTime(stamps, timer);
          return durationNs === null ? [] : durationNs / stamps.elapsedNs;
        });
        const { most } = rangeOf(shares);
        const waits = rangeOf(launches.map(({ elapsedNs }) => elapsedNs));
        const share = shares.length > 0 ? `, and span up to ${formatPercent(most)} of it` : '';
        return {
          holds: shares.length === launches.length && most >= 0.5,
          observed: `The host waited ${rangeText(waits, 'ns')}. The timestamps of ${shares.length} of ${launches.length} launches fit in that${share}.`,
        };
      },
    },
  ],
};
