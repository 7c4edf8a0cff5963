import { setTimeout as sleep } from 'node:timers/promises';
import type { StreamInfo } from '../../../../shared/api/metrics.ts';
import { OA_SOURCE } from '../../../../shared/counters/catalogue.ts';
import { lookupOf } from '../../../../shared/counters/lookup.ts';
import { median, sum, sumOf } from '../../../../shared/base/numbers.ts';
import { formatCount, formatDuration, formatNumber, formatValue, plural } from '../../../../shared/base/units.ts';
import { listed } from '../../../../shared/base/words.ts';
import { nowNs } from '../../../system/clock.ts';
import { DRIFT } from '../../../kernels/runner/timestamps.ts';
import { catalogues } from '../../../counters/catalogues.ts';
import { counters } from '../../../counters/counters.ts';
import { NotChecked, unsupported, type Experiment, type Judgement, type Subject } from '../experiment.ts';
import { near, rangeOf, rangeText, within } from '../ranges.ts';
import { valuesOf, type Gathered, type Sample, type Sampled } from '../samples.ts';
import { streaming } from '../streaming.ts';

/** Long enough for several readings of the two clocks. */
const STREAM_MS = 1200;
/** The kernel looks for new reports every 5 ms, and may hold back the newest. */
const MAX_LAG_NS = 50e6;
const MAX_LEAD_NS = 1e6;

interface Streamed extends Gathered {
  /** One for each tile. */
  streams: StreamInfo[];
  /** The host's clock on either side of the last read. */
  askedNs: number;
  readNs: number;
}

/** Joining a group that is already running gets in nobody's way. */
async function chooseGroup({ app, device }: Subject): Promise<string> {
  const { groups } = lookupOf(await app.get(catalogues).of(device), 'time');
  const ordinary = [...groups.values()].filter(({ source }) => source === OA_SOURCE).map(({ name }) => name);
  const running = app
    .get(counters)
    .streams()
    .find((stream) => stream.device === device.uuid && ordinary.includes(stream.group));
  if (ordinary.length === 0) throw new Error('None of its metric groups can be streamed.');
  return running?.group ?? ordinary[0];
}

async function observe(subject: Subject): Promise<Streamed> {
  const seen = await streaming(subject, await chooseGroup(subject), async (subscription) => {
    await sleep(STREAM_MS, undefined, { signal: subject.signal });
    const askedNs = Number(nowNs());
    await subscription.flush();
    return { askedNs, streams: subscription.streams() };
  });
  const readNs = Number(nowNs());
  if (seen.streams.length === 0 || seen.streams.some(({ state }) => state === 'paused'))
    throw new NotChecked({ reason: 'not-sampled', message: 'The counters were taken for something else meanwhile.' });
  const isStreamed = ({ tile, group }: Sampled): boolean =>
    seen.streams.some((stream) => stream.tile === tile && stream.group === group);
  const silent = seen.streams.find(({ tile }) => !seen.series.some((one) => isStreamed(one) && one.tile === tile));
  if (silent) throw new Error(`${silent.group} opened, but gave no report. ${silent.problem?.message ?? ''}`.trim());
  return { ...seen, readNs, series: seen.series.filter(isStreamed) };
}

/** A metric on each tile. */
function metric({ series, streams }: Streamed, name: string): Sampled[] {
  const found = series.filter((one) => one.name === name);
  if (found.length === 0) throw unsupported(`${streams[0].group} has no ${name}.`);
  return found;
}

/** For each tile, the median of a figure of two neighbouring rows. */
function medianSteps(tiles: Sampled[], step: (row: Sample, before: Sample) => number): number[] {
  return tiles.map(({ samples }) => median(samples.slice(1).map((row, at) => step(row, samples[at]))));
}

export const stream: Experiment<Streamed> = {
  area: 'counters',
  activity: 'Streaming counters',
  needs: ['counters'],
  observe,
  assumptions: [
    {
      id: 'streamer-works',
      premise: true,
      assumed: 'A streamer opens on every tile and gives reports, and at a period of 1 ms it loses none.',
      consequence: 'Live counters and recordings of them are missing, or full of gaps.',
      judge: (seen: Streamed): Judgement => {
        const { streams, gaps, series } = seen;
        const rows = sumOf(streams, ({ tile }) => series.find((one) => one.tile === tile)!.samples.length);
        const losses = gaps.filter(({ reason }) => reason !== 'paused' && reason !== 'not-sampled');
        const troubles = [...losses, ...streams.flatMap(({ state, problem }) => (state === 'failed' ? problem! : []))];
        const why = [...new Set(troubles.map(({ message }) => message.replace(/\.?$/, '.')))];
        const lost = sumOf(losses, ({ lostRows }) => lostRows ?? 0);
        const gave = `${streams[0].group} gave ${plural(rows, 'row')} on ${plural(streams.length, 'tile')}`;
        return { holds: why.length === 0, observed: [`${gave}, and lost ${formatCount(lost)}.`, ...why].join(' ') };
      },
    },
    {
      id: 'granted-period',
      assumed: 'The driver rounds the period down by less than half, says what it granted, and samples at that.',
      consequence: 'The granted period that is shown is wrong, and so is the count of lost reports.',
      judge: (seen: Streamed): Judgement => {
        const [{ requestedPeriodNs: asked, grantedPeriodNs }] = seen.streams;
        const granted = grantedPeriodNs ?? NaN;
        const spacing = rangeOf(metric(seen, 'GpuTime').map((tile) => median(valuesOf(tile))));
        const counts = [asked, granted, spacing.least].map(formatCount);
        return {
          holds: granted <= asked && granted > asked / 2 && within(spacing, granted * 0.98, granted * 1.02),
          observed: `Asked for ${counts[0]} ns and was granted ${counts[1]} ns. The median GpuTime is ${counts[2]} ns.`,
        };
      },
    },
    {
      id: 'report-steps',
      assumed: 'From one report to the next, QueryBeginTime grows by GpuTime.',
      consequence: 'Rows overlap, or are drawn with gaps that did not happen.',
      judge: (seen: Streamed): Judgement => {
        const tiles = metric(seen, 'QueryBeginTime');
        const ratios = rangeOf(medianSteps(tiles, (row, before) => (row.value - before.value) / row.durationNs));
        return { holds: within(ratios, 0.99, 1.01), observed: `It grows by ${rangeText(ratios)} times GpuTime.` };
      },
    },
    {
      id: 'report-clock',
      assumed: 'Reports’ nanoseconds pass as fast as the host’s, to 0.1 %, and the newest report is of the present.',
      consequence: 'Counters drift against telemetry and kernels, and rates per second are off.',
      judge: (seen: Streamed): Judgement => {
        const tiles = metric(seen, 'QueryBeginTime');
        // The line through the two clocks' readings has no slope until there are a few of them.
        const settled = tiles.map((tile) => ({ ...tile, samples: tile.samples.slice(tile.samples.length >> 1) }));
        const rates = rangeOf(medianSteps(settled, (row, before) => row.durationNs / (row.endNs - before.endNs)));
        const newest = rangeOf(tiles.map(({ samples }) => samples[samples.length - 1].endNs));
        return {
          holds:
            within(rates, 1 / DRIFT, DRIFT) && within(newest, seen.askedNs - MAX_LAG_NS, seen.readNs + MAX_LEAD_NS),
          observed:
            `They pass ${formatNumber(rates.most, 7)} times as fast. The newest report ended ` +
            `${formatDuration(seen.readNs - newest.least)} before the stream closed. ` +
            `The driver’s pairing of the clocks is ${seen.streams[0].alignment}.`,
        };
      },
    },
    {
      id: 'counts-per-report',
      assumed: 'A count covers one report, not the stream so far: GpuCoreClocks over GpuTime is the mean frequency.',
      consequence: 'Every sum and rate of a counter is wrong.',
      judge: (seen: Streamed): Judgement => {
        const [[clocks], [frequency]] = ['GpuCoreClocks', 'AvgGpuCoreFrequencyMHz'].map((name) => metric(seen, name));
        const timeNs = sumOf(clocks.samples, ({ durationNs }) => durationNs);
        const counted = (1000 * sum(valuesOf(clocks))) / timeNs;
        const stated = sumOf(frequency.samples, ({ value, durationNs }) => value * durationNs) / timeNs;
        return {
          holds: near(counted, stated, 0.05) || Math.abs(counted - stated) < 1,
          observed: `That gives ${formatValue(counted, 'MHz')}, and the reports say ${formatValue(stated, 'MHz')}.`,
        };
      },
    },
    {
      id: 'percentages',
      assumed: 'Metrics in percent lie between 0 and 100.',
      consequence: 'They are drawn against the wrong scale, and alert rules on them misfire.',
      judge: ({ series, streams }: Streamed): Judgement => {
        const percentages = series.filter(({ unit }) => unit === '%');
        if (percentages.length === 0) throw unsupported(`${streams[0].group} has none.`);
        // A report's counters are not all latched in the same cycle.
        const beyond = percentages.filter((one) => !within(rangeOf(valuesOf(one)), 0, 105)).map(({ name }) => name);
        const range = `They ranged over ${rangeText(rangeOf(percentages.flatMap(valuesOf)), '%')}`;
        return {
          holds: beyond.length === 0,
          observed: beyond.length > 0 ? `${range}: see ${listed([...new Set(beyond)])}.` : `${range}.`,
        };
      },
    },
  ],
};
