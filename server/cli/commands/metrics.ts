import { Option, type Command } from 'commander';
import { listDevices } from '../../../shared/api/devices.ts';
import { getCatalogue, planMetrics } from '../../../shared/api/metrics.ts';
import { samplings, type Sampling } from '../../../shared/metrics/catalogue.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { describeListing, describePlan, listingOf } from '../metrics-text.ts';
import { tileNumber } from '../option-values.ts';
import { defineAction } from '../session.ts';
import { examples } from '../text.ts';
import { addStallsCommand } from './stalls.ts';

const samplingOption = (): Option =>
  new Option('--sampling <mode>', 'time for streaming, or event for queries around a kernel').choices(samplings);

function addMetricsCommand(program: Command): void {
  const command = program
    .command('metrics')
    .description('list a device’s metric groups, or search its metrics')
    .argument('[pattern]', 'words of a name or description, a name with *, or a group’s name for its metrics', '')
    .option('--tile <tile>', 'the catalogue of one tile', tileNumber)
    .addOption(samplingOption())
    .addHelpText(
      'after',
      examples('zescope metrics --simulate arc', "zescope metrics 'l3 read'", "zescope metrics '*'"),
    );
  defineAction<{ tile?: number; sampling?: Sampling }, [string]>(command, async ({ api, options }, pattern) => {
    const device = findDevice((await api.call(listDevices, {})).devices, options.device, 'counters');
    const catalogue = await api.call(getCatalogue, { device: device.uuid, tile: options.tile });
    const listing = listingOf(catalogue, pattern, options.sampling);
    return { json: listing, text: () => describeListing(listing, pattern) };
  });
}

function addPlanCommand(program: Command): void {
  const command = program
    .command('plan')
    .description('arrange events into the fewest passes, and explain any conflict')
    .argument('<event...>', '[intel_gpu:::][Group.]Metric[:device=N][:tile=N], a group or a preset')
    .addOption(samplingOption())
    .addHelpText('after', examples('zescope plan overview memory --simulate max', 'zescope plan GpuTime:tile=1'));
  defineAction<{ sampling?: Sampling }, [string[]]>(command, async ({ api, options }, lists) => {
    const events = lists.flatMap((list) => list.split(',')).filter((event) => event.trim() !== '');
    const plan = await api.call(planMetrics, { events, device: options.device, sampling: options.sampling });
    return { json: plan, text: () => describePlan(plan) };
  });
}

export function addMetricCommands(program: Command): void {
  addMetricsCommand(program);
  addPlanCommand(program);
  addStallsCommand(program);
}
