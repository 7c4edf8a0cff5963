import { group as groupBy } from 'd3-array';
import { sumOf } from '../../../shared/base/numbers.ts';
import {
  describePeak,
  deviceLabels,
  figureTitles,
  figures,
  formatFigure,
} from '../../../shared/recordings/summary-text.ts';
import type { SeriesSummary, Summary } from '../../../shared/recordings/summary.ts';
import { formatCount, formatDuration, formatPercent, formatValue } from '../../../shared/base/units.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';
import { kernelVerdicts } from './kernel-verdicts.ts';
import { reportTables } from './report-tables.ts';
import { describeFindings, describeThreads } from './threads.ts';
import { explanationParts } from './explanation.ts';
import { shortKernelName } from '../../../shared/trace/kernel-name.ts';

const MAX_ROWS = 20;
const MAX_COUNTED_KERNELS = 5;
const MAX_HEADING = 24;
const AGGREGATES = 'An aggregate is the sum of a count, the time-weighted mean of a gauge, or every flag that was set.';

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

function seriesTable(all: SeriesSummary[]): string {
  const rows = all.map((series) => [
    series.name,
    formatCount(series.count),
    series.missing > 0 ? formatCount(series.missing) : '',
    ...figures.map((figure) => formatFigure(series, figure)),
  ]);
  return formatTable([prose('Series'), ...['Count', 'Missing', ...Object.values(figureTitles)].map(numeric)], rows);
}

function seriesTables({ series: stored, derived }: Summary): string[] {
  const all = [...stored, ...derived];
  const labels = deviceLabels(all);
  const titleOf = ({ device, tile, group, provenance }: SeriesSummary): string =>
    `${labels.get(device)}${tile === null ? '' : `, tile ${tile}`}: ${group} (${provenance})`;
  const tables = [...groupBy(all, titleOf)].map(([title, series]) => `${title}\n${seriesTable(series)}`);
  return tables.length > 0 ? [...tables, AGGREGATES] : [];
}

function kernelTable({ kernels }: Summary): string {
  const allNs = sumOf(kernels, ({ totalNs }) => totalNs);
  const hasEnergy = kernels.some(({ joules }) => joules !== undefined);
  const rows = kernels.slice(0, MAX_ROWS).map(({ name, calls, totalNs, meanNs, minNs, maxNs, joules }) => {
    const times = [totalNs, meanNs, minNs, maxNs].map((ns) => formatDuration(ns));
    return [
      formatCount(calls),
      formatPercent(totalNs / allNs),
      ...times,
      ...(hasEnergy ? [formatValue(joules, 'J', 3)] : []),
      shortKernelName(name),
    ];
  });
  const headings = [
    ...['Calls', 'Share', 'Total', 'Mean', 'Min', 'Max', ...(hasEnergy ? ['Energy'] : [])].map(numeric),
    prose('Kernel'),
  ];
  return formatTable(headings, rows) + more(kernels.length);
}

/** A group has dozens of counters, so they go down the page and the longest-running kernels across it. */
function counterTable({ kernels, series }: Summary): string {
  const shown = kernels.slice(0, MAX_COUNTED_KERNELS);
  const names = Object.keys(shown.at(0)?.counters ?? {});
  if (names.length === 0) return '';
  const caveats = [...new Set(shown.flatMap((kernel) => kernel.caveats ?? []))];
  const markOf = (caveat: string): string => '*'.repeat(caveats.indexOf(caveat) + 1);
  const headings = shown.map(({ name, caveats: own = [] }) =>
    numeric([shortened(shortKernelName(name), MAX_HEADING), ...own.map(markOf)].join(' ')),
  );
  const rows = names.map((counter) => {
    const unit = series.find(({ name }) => counter === name || counter.startsWith(`${name} (`))?.unit;
    return [counter, ...shown.map(({ counters }) => formatValue(counters?.[counter], unit))];
  });
  return [
    formatTable(['Counter', ...headings], rows),
    ...caveats.map((caveat) => `${markOf(caveat)} ${caveat}`),
    ...(kernels.length > shown.length ? ['--json has the counters of all kernels.'] : []),
  ].join('\n');
}

function energyLines({ energy = [] }: Summary): string {
  const labels = deviceLabels(energy);
  return energy.map(({ device, joules }) => `Energy: ${formatValue(joules, 'J')} on ${labels.get(device)}`).join('\n');
}

function memoryLines({ memory, series }: Summary): string {
  const labels = deviceLabels(series);
  const lines = memory.slice(0, MAX_ROWS).map((peak) => `${peak.group}: a peak of ${describePeak(peak, labels)}`);
  return lines.join('\n') + more(memory.length);
}

function threadLines({ threads, record = 'thread', findings, bottleneck }: Summary): string {
  if (!threads) return '';
  return paragraphs(
    `${describeThreads(threads, record)}\n${threads.alignment.description}`,
    !bottleneck && describeFindings(findings),
  );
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

/** A trace's answer comes first, and its sensors after its kernels. */
export function describeSummary(summary: Summary): string {
  const explanation = explanationParts(summary);
  const verdicts = kernelVerdicts(summary);
  return paragraphs(
    heading(summary),
    ...(summary.spans.host ? [...explanation, ...verdicts] : [...verdicts, ...explanation]),
    ...(explanation.length > 0 ? [] : seriesTables(summary)),
    kernelTable(summary),
    counterTable(summary),
    ...reportTables(summary),
    memoryLines(summary),
    energyLines(summary),
    ...(explanation.length > 0 ? seriesTables(summary) : []),
    threadLines(summary),
    eventLines(summary),
  );
}
