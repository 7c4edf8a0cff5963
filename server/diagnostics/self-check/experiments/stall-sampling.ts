import { STALL_SOURCE } from '../../../../shared/counters/catalogue.ts';
import { sum } from '../../../../shared/base/numbers.ts';
import { formatCount } from '../../../../shared/base/units.ts';
import { catalogues } from '../../../counters/catalogues.ts';
import { permissionProblem } from '../../../devices/counter-permission.ts';
import { NotChecked, unsupported, type Experiment, type Judgement } from '../experiment.ts';
import { withLoaded } from '../launches.ts';
import { valuesOf, type Sampled } from '../samples.ts';
import { streaming } from '../streaming.ts';
import { launchFor, lengthened, workload } from '../workload.ts';

const LOAD_MS = 400;

/** A series for each reason and tile. */
export const stallSampling: Experiment<Sampled[]> = {
  area: 'kernels',
  activity: 'Sampling stalls',
  needs: ['kernels', 'counters'],
  after: ['kernel-answer'],
  async observe(subject) {
    const { groups } = await subject.app.get(catalogues).of(subject.device);
    const group = groups.find(({ source }) => source === STALL_SOURCE)?.name;
    // The driver lists the group only if it may open it.
    const denial = permissionProblem();
    if (!group) throw denial ? new NotChecked(denial) : unsupported('The driver does not offer EU stall sampling.');
    const { series } = await withLoaded(subject, { launch: workload }, async (loaded) => {
      const step = await lengthened(loaded);
      return streaming(subject, group, () => launchFor(loaded, step, LOAD_MS).then(() => ({})));
    });
    return series.filter((one) => one.group === group && (one.tile !== null || subject.device.tiles === 1));
  },
  assumptions: [
    {
      id: 'stall-samples',
      premise: true,
      assumed: 'EU stall sampling gives samples while another process runs a kernel.',
      consequence: '`zescope stalls` and the stalls preset stay empty.',
      judge: (series: Sampled[]): Judgement => {
        const reasons = [...new Set(series.map(({ name }) => name))].map((reason) => ({
          reason,
          count: sum(series.filter(({ name }) => name === reason).flatMap(valuesOf)),
        }));
        const counts = reasons.map(({ reason, count }) => `${reason} ${formatCount(count)}`).join(', ');
        return { holds: reasons.some(({ count }) => count > 0), observed: `Samples: ${counts || 'none'}.` };
      },
    },
  ],
};
