import { groupBy } from '../../../shared/group-by.ts';
import { sumOf } from '../../../shared/numbers.ts';
import type { SeriesSummary, Summary } from '../../../shared/recordings/summary.ts';
import { formatCount, formatDuration, formatPercent, formatValue, plural } from '../../../shared/units.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';

const MAX_ROWS = 20;
const MAX_COUNTED_KERNELS = 5;
/** A demangled name can run to thousands of characters. --json has them all. */
const MAX_NAME = { inRow: 100, inHeading: 24 };
const AGGREGATES = 'An aggregate is the sum of a count, or the time-weighted mean of a level.';

const shortened = (name: string, length: number): string => (name.length > length ? `${name.slice(0, length)}…` : name);
const more = (count: number): string => (count > MAX_ROWS ? `\n… and ${count - MAX_ROWS} more; --json lists all.` : '');

function heading({ name, format, durationNs, devices = [], command, exitCode, resolutionNs, run }: Summary): string {
  return [
    `${name}: ${format.title}${durationNs === null ? '' : `, ${formatDuration(durationNs)}`}`,
    ...devices.map((device) => `Device: ${device.name}, driver ${device.driver}`),
    command && `Program: ${command.join(' ')}${exitCode === undefined ? '' : `, which exited with ${exitCode}`}`,
    resolutionNs && `Saved from history: a row stands for up to ${formatDuration(resolutionNs)}.`,
    run && `Median time: ${formatDuration(run.medianNs)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function seriesTable(series: SeriesSummary[]): string {
  const rows = series.map(({ name, unit, count, missing, min, mean, max, aggregate }) => [
    name,
    formatCount(count),
    missing > 0 ? formatCount(missing) : '',
    ...[min, mean, max, aggregate].map((value) => formatValue(value, unit)),
  ]);
  return formatTable([prose('Series'), ...['Count', 'Missing', 'Min', 'Mean', 'Max', 'Aggregate'].map(numeric)], rows);
}

function seriesTables({ series: all }: Summary): string[] {
  const namesakes = groupBy(all, ({ deviceName }) => deviceName);
  const ambiguous = [...namesakes].filter(([, series]) => series.some(({ device }) => device !== series[0].device));
  const titleOf = ({ deviceName, device, tile, group, provenance }: SeriesSummary): string => {
    const place = ambiguous.some(([name]) => name === deviceName) ? `${deviceName} ${device}` : deviceName;
    return `${place}${tile === null ? '' : `, tile ${tile}`}: ${group} (${provenance})`;
  };
  const tables = [...groupBy(all, titleOf)].map(([title, series]) => `${title}\n${seriesTable(series)}`);
  return tables.length > 0 ? [...tables, AGGREGATES] : [];
}

function kernelTable({ kernels }: Summary): string {
  const allNs = sumOf(kernels, ({ totalNs }) => totalNs);
  const rows = kernels.slice(0, MAX_ROWS).map(({ name, calls, totalNs, meanNs, minNs, maxNs }) => {
    const times = [totalNs, meanNs, minNs, maxNs].map((ns) => formatDuration(ns));
    return [formatCount(calls), formatPercent(totalNs / allNs), ...times, shortened(name, MAX_NAME.inRow)];
  });
  const headings = [...['Calls', 'Share', 'Total', 'Mean', 'Min', 'Max'].map(numeric), prose('Kernel')];
  return formatTable(headings, rows) + more(kernels.length);
}

/** A group has dozens of metrics, so they go down the page and the longest-running kernels across it. */
function counterTable({ kernels, series }: Summary): string {
  const shown = kernels.slice(0, MAX_COUNTED_KERNELS);
  const metrics = Object.keys(shown.at(0)?.counters ?? {});
  if (metrics.length === 0) return '';
  const caveats = [...new Set(shown.flatMap((kernel) => kernel.caveats ?? []))];
  const markOf = (caveat: string): string => '*'.repeat(caveats.indexOf(caveat) + 1);
  const headings = shown.map(({ name, caveats: own = [] }) =>
    numeric([shortened(name, MAX_NAME.inHeading), ...own.map(markOf)].join(' ')),
  );
  const rows = metrics.map((metric) => {
    const unit = series.find(({ name }) => metric === name || metric.startsWith(`${name} (`))?.unit;
    return [metric, ...shown.map(({ counters }) => formatValue(counters?.[metric], unit))];
  });
  return [
    formatTable(['Counter', ...headings], rows),
    ...caveats.map((caveat) => `${markOf(caveat)} ${caveat}`),
    ...(kernels.length > shown.length ? ['--json has the counters of all kernels.'] : []),
  ].join('\n');
}

function energyLines({ energy = [] }: Summary): string {
  return energy.map(({ deviceName, joules }) => `Energy: ${formatValue(joules, 'J')} on ${deviceName}`).join('\n');
}

function threadLines({ threads, findings }: Summary): string {
  if (!threads) return '';
  const { count, invalid, spanCycles, cycles, alignment } = threads;
  return [
    `${plural(count, 'thread')}, ${formatCount(invalid)} invalid, over ${formatCount(spanCycles)} cycles`,
    `Cycles per thread: median ${formatCount(cycles.median)}, p99 ${formatCount(cycles.p99)}, max ${formatCount(cycles.max)}`,
    alignment.description,
    ...(findings.length > 0 ? findings.map(({ kind, message }) => `Finding (${kind}): ${message}`) : ['No findings.']),
  ].join('\n');
}

function eventLines({ spans, gaps, notes }: Summary): string {
  const between = (startNs: number, endNs: number): string => `${formatDuration(startNs)} to ${formatDuration(endNs)}`;
  const counts = Object.entries(spans).map(([kind, count]) => `${formatCount(count)} ${kind}`);
  const gapLines = gaps
    .slice(0, MAX_ROWS)
    .map((gap) => `Gap, ${between(gap.startNs, gap.endNs)} (${gap.reason}): ${gap.message}`);
  return [
    counts.length > 0 && `Spans: ${counts.join(', ')}`,
    gapLines.join('\n') + more(gaps.length),
    ...notes.map(({ startNs, endNs, text }) => `Note, ${between(startNs, endNs)}: ${text}`),
  ]
    .filter(Boolean)
    .join('\n');
}

export function describeSummary(summary: Summary): string {
  return paragraphs(
    heading(summary),
    ...seriesTables(summary),
    kernelTable(summary),
    counterTable(summary),
    energyLines(summary),
    threadLines(summary),
    eventLines(summary),
  );
}
