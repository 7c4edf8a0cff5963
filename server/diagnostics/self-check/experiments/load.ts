import { sumOf } from '../../../../shared/base/numbers.ts';
import { formatDuration } from '../../../../shared/base/units.ts';
import { NotChecked, type Experiment, type Judgement } from '../experiment.ts';
import { withLoaded, type Timed } from '../launches.ts';
import { rangeOf, rangeText, within } from '../ranges.ts';
import { overlapNs, valuesOf } from '../samples.ts';
import { judgeEach, readingsOf, sensing, stated, staysWithin, type Sensed } from '../sensing.ts';
import { launchFor, lengthened, workload } from '../workload.ts';

/** More than two of the engines' periods. */
const LOAD_MS = 1200;
const MIN_MHZ = 50;

interface Loaded extends Sensed {
  launches: Timed[];
}

export const load: Experiment<Loaded> = {
  area: 'kernels',
  activity: 'Reading sensors under load',
  needs: ['kernels', 'telemetry'],
  after: ['kernel-answer'],
  observe: (subject) =>
    withLoaded(subject, { launch: workload }, async (loaded) => {
      const step = await lengthened(loaded);
      return sensing(subject, async () => ({ launches: await launchFor(loaded, step, LOAD_MS) }));
    }),
  assumptions: [
    {
      id: 'engine-activity',
      assumed: 'An engine’s active time and its timestamp have one unit and never go back, and kernels count in it.',
      consequence: 'Engine utilization is wrong by a factor, or missing.',
      judge: (seen: Loaded): Judgement => {
        const all = readingsOf(seen, 'engine', 'utilization');
        const [busiest] = all
          .map((engine) => ({
            ...engine,
            activeNs: sumOf(engine.samples, (row) => (row.value / 100) * row.durationNs || 0),
          }))
          .sort((a, b) => b.activeNs - a.activeNs);
        const kernelsNs = sumOf(seen.launches, ({ startNs, durationNs }) =>
          sumOf(busiest.samples, (row) => overlapNs(row, Number(startNs), Number(startNs) + durationNs)),
        );
        if (kernelsNs === 0) throw new NotChecked({ reason: 'not-sampled', message: 'No reading came in time.' });
        const range = rangeOf(all.flatMap(valuesOf));
        const back = sumOf(all, (engine) => engine.samples.length - valuesOf(engine).length);
        return {
          holds: within(range, 0, 110) && back === 0 && busiest.activeNs >= kernelsNs / 2,
          observed:
            `Kernels ran for ${formatDuration(kernelsNs)}, and the busiest (${busiest.sensor.name}) counted ` +
            `${formatDuration(busiest.activeNs)}. Utilization was ${rangeText(range, '%')}; ${back} readings went back.`,
        };
      },
    },
    {
      id: 'frequency-unit',
      assumed: 'Under load, the actual frequency is in MHz, and not above the hardware’s maximum.',
      consequence: 'Clocks, and what is said about throttling, are wrong.',
      judge: (seen: Loaded): Judgement => {
        const domains = readingsOf(seen, 'frequency', 'actualFrequency');
        // A domain that sleeps has a clock of 0.
        const { holds, observed } = judgeEach(domains, (domain) =>
          staysWithin(domain, 0, 1.05 * (stated(domain.sensor, 'hardwareMax') ?? Infinity)),
        );
        return { holds: holds && rangeOf(domains.flatMap(valuesOf)).most >= MIN_MHZ, observed };
      },
    },
  ],
};
