import { planMetrics } from '../../../shared/api/metrics.ts';
import type { Sampling } from '../../../shared/counters/catalogue.ts';
import type { Plan } from '../../../shared/counters/plan.ts';
import { listed } from '../../../shared/base/words.ts';
import { CliCommand } from '../command.ts';
import { samplingOption } from '../options/common.ts';
import { list } from '../options/values.ts';
import type { Outcome, Session } from '../session.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';

function describe({ compatible, passes, conflicts, explanation, proven, sampling }: Plan): string {
  const rows = passes.flatMap(({ groups }, pass) =>
    groups.map(({ name, deviceIndex, tile, metrics }) => [
      pass + 1,
      deviceIndex,
      tile ?? 'all',
      name,
      metrics.join(', '),
    ]),
  );
  const fewest = proven ? 'which is the fewest' : 'not proven to be the fewest: the search reached its budget';
  return paragraphs(
    compatible ? 'These counters fit in one pass.' : `These counters take ${passes.length} passes, ${fewest}.`,
    formatTable([...['Pass', 'Device', 'Tile'].map(numeric), 'Group', prose('Counters')], rows),
    !compatible && `${listed(conflicts, 'and', Infinity)} cannot share a pass.\n${explanation}`,
    sampling === 'event' && 'These are groups for queries around a kernel, not for streaming.',
  );
}

async function plan({ api, options }: Session<{ sampling?: Sampling }>, events: string[]): Promise<Outcome> {
  const json = await api.call(planMetrics, { events, device: options.device, sampling: options.sampling });
  return { json, text: () => describe(json) };
}

export const planCommand = (): CliCommand =>
  new CliCommand(
    'plan',
    'arrange counters into the fewest passes, and explain conflicts',
    'It exits with 0 whenever there is a plan.',
  )
    .argument('<counter...>', '[intel_gpu:::][Group.]Metric[:device=N][:tile=N], a metric group or a preset', list)
    .addOptions(samplingOption())
    .examples('zescope plan overview XVE_STALL_SBID:tile=1 --simulate max')
    .runs(plan);
