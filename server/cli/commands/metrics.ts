import { getCatalogue } from '../../../shared/api/metrics.ts';
import type { Sampling } from '../../../shared/counters/catalogue.ts';
import { listingOf } from '../../../shared/counters/listing.ts';
import { CliCommand } from '../command.ts';
import { samplingOption, tileOption } from '../options/common.ts';
import { chosenDevice, type Outcome, type Session } from '../session.ts';
import { paragraphs } from '../terminal/text.ts';
import { deviceTitle } from '../text/devices.ts';
import { describeListing } from '../text/metrics.ts';

interface MetricsOptions {
  tile?: number;
  sampling?: Sampling;
}

async function showMetrics(session: Session<MetricsOptions>, pattern = ''): Promise<Outcome> {
  const { tile, sampling } = session.options;
  const device = await chosenDevice(session, 'counters');
  const listing = listingOf(await session.api.call(getCatalogue, { device: device.uuid, tile }), pattern, sampling);
  return {
    json: { devices: [device], ...listing },
    text: () => paragraphs(deviceTitle(device), describeListing(listing, pattern)),
  };
}

export const metricsCommand = (): CliCommand =>
  new CliCommand('metrics', 'list a device’s metric groups, or search its counters')
    .argument('[pattern]', 'words of a name or description, a name with *, or a group’s name for its counters')
    .addOptions(tileOption('the catalogue of this tile'), samplingOption())
    .examples('zescope metrics --simulate arc', "zescope metrics 'l3 read' --simulate arc")
    .runs(showMetrics);
