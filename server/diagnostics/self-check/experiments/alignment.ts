import { setTimeout as sleep } from 'node:timers/promises';
import { lookupOf } from '../../../../shared/counters/lookup.ts';
import { plainName } from '../../../../shared/counters/near-matches.ts';
import { sumOf } from '../../../../shared/base/numbers.ts';
import { formatDuration, formatValue } from '../../../../shared/base/units.ts';
import { catalogues } from '../../../counters/catalogues.ts';
import { NotChecked, unsupported, type Experiment, type Judgement } from '../experiment.ts';
import { withLoaded } from '../launches.ts';
import { overlapNs, type Sample } from '../samples.ts';
import { streaming } from '../streaming.ts';
import { launchRepeatedly, lengthened, workload } from '../workload.ts';

const LAUNCHES = { times: 8, restMs: 60 };
const SEARCH = { reachNs: 30e6, stepNs: 0.25e6 };
/** Where activity is briefer than its launch, many shifts fit alike and noise would pick one. */
const AS_GOOD = 0.99;
/** Two periods. */
const TOLERANCE_NS = 2e6;
/** In percent: below this, the GPU did not seem to work at all. */
const MIN_ACTIVITY = 0.1;

interface Pulsed {
  metric: string;
  /** The metric on the tile that ran the launches. */
  activity: Sample[];
  launches: { startNs: number; durationNs: number }[];
}

/** The metric's integral over the launches, as if they had run `shiftNs` later. */
function activityWithin({ activity, launches }: Pulsed, shiftNs: number): number {
  return sumOf(launches, ({ startNs, durationNs }) =>
    sumOf(activity, (row) => row.value * overlapNs(row, startNs + shiftNs, startNs + shiftNs + durationNs)),
  );
}

/** The least shift at which the launches cover the most activity, and the metric's mean inside and outside them there. */
function bestFit(seen: Pulsed): { shiftNs: number; inside: number; outside: number } {
  const steps = SEARCH.reachNs / SEARCH.stepNs;
  const fits = Array.from({ length: 2 * steps + 1 }, (_, step) => (step - steps) * SEARCH.stepNs)
    .sort((a, b) => Math.abs(a) - Math.abs(b))
    .map((shiftNs) => ({ shiftNs, covered: activityWithin(seen, shiftNs) }));
  const most = Math.max(...fits.map(({ covered }) => covered));
  const { shiftNs, covered } = fits.find((fit) => fit.covered >= most * AS_GOOD) ?? fits[0];
  const launchesNs = sumOf(seen.launches, ({ durationNs }) => durationNs);
  const restNs = sumOf(seen.activity, ({ durationNs }) => durationNs) - launchesNs;
  const total = sumOf(seen.activity, ({ value, durationNs }) => value * durationNs);
  return { shiftNs, inside: covered / launchesNs, outside: (total - covered) / restNs };
}

export const alignment: Experiment<Pulsed> = {
  area: 'clocks',
  activity: 'Finding kernels in the counters',
  needs: ['kernels', 'counters'],
  after: ['kernel-answer'],
  async observe(subject) {
    const { homes } = lookupOf(await subject.app.get(catalogues).of(subject.device), 'time');
    const metric = [...homes.keys()].find((name) => plainName(name) === 'xveactive');
    if (!metric) throw unsupported('No metric says when the execution units are active.');
    const { series, launches } = await withLoaded(subject, { launch: workload }, async (loaded) => {
      const step = await lengthened(loaded);
      return streaming(subject, metric, async () => {
        await sleep(LAUNCHES.restMs);
        return { launches: await launchRepeatedly(loaded, step, LAUNCHES) };
      });
    });
    // Kernels run on the first tile, and a card's total has no tile.
    const first = series
      .filter(({ name }) => name === metric)
      .sort((a, b) => (a.tile ?? Infinity) - (b.tile ?? Infinity))
      .at(0);
    return {
      metric,
      activity: first?.samples ?? [],
      launches: launches.map(({ startNs, durationNs }) => ({ startNs: Number(startNs), durationNs })),
    };
  },
  assumptions: [
    {
      id: 'counters-meet-kernels',
      assumed: 'On the host’s clock, a kernel’s activity shows in streamed counters within 2 ms of its timestamps.',
      consequence: 'The timeline draws kernels beside their counters, and a trace credits counts to the wrong kernel.',
      judge: (seen: Pulsed): Judgement => {
        if (seen.activity.length === 0) throw new NotChecked({ reason: 'failed', message: 'No report arrived.' });
        const { shiftNs, inside, outside } = bestFit(seen);
        const levels = `${seen.metric} was ${formatValue(inside, '%', 3)} in the launches and ${formatValue(outside, '%', 3)} between them`;
        if (inside < MIN_ACTIVITY) return { holds: false, observed: `${levels}, so they do not show.` };
        if (inside < 2 * outside) {
          const fix = 'Stop whatever else uses the GPU.';
          throw new NotChecked({ reason: 'not-sampled', message: `${levels}, so they do not stand out.`, fix });
        }
        return {
          holds: Math.abs(shiftNs) <= TOLERANCE_NS,
          observed: `${levels}. It lags their timestamps by ${formatDuration(shiftNs)}.`,
        };
      },
    },
  ],
};
