import type { SeriesSummary, Summary } from '../../../shared/recordings/summary.ts';
import { NO_VALUE, formatCount, formatDuration, formatPercent, formatValue, plural } from '../../../shared/units.ts';
import { formatTable, printable } from '../text.ts';
import { counterTable, energyLines } from './program-text.ts';

const MOST_ROWS = 20;
const LONGEST_NAME = 100;

const shortened = (name: string): string => (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name);
const more = (count: number): string =>
  count > MOST_ROWS ? `\n… and ${count - MOST_ROWS} more; --json lists all.` : '';

function heading({ name, format, durationNs, devices = [], command, exitCode, resolutionNs, run }: Summary): string {
  return [
    `${name}: ${format.title}${durationNs === null ? '' : `, ${formatDuration(durationNs)}`}`,
    ...devices.map(
      (device) => `Device: ${device.name}, driver ${device.driver}${device.simulated ? ' (simulated)' : ''}`,
    ),
    command && `Program: ${command.join(' ')}${exitCode === undefined ? '' : `, which exited with ${exitCode}`}`,
    resolutionNs && `Saved from history: a row stands for up to ${formatDuration(resolutionNs)}.`,
    run && `Median time: ${formatDuration(run.medianNs)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function seriesTables(all: SeriesSummary[]): string[] {
  const tables = new Map<string, SeriesSummary[]>();
  for (const series of all) {
    const { deviceName, device, tile, group, provenance } = series;
    const twin = all.some((other) => other.deviceName === deviceName && other.device !== device);
    const title = `${deviceName}${twin ? ` ${device}` : ''}${tile === null ? '' : `, tile ${tile}`}: ${group} (${provenance})`;
    if (!tables.get(title)?.push(series)) tables.set(title, [series]);
  }
  return [...tables].map(([title, series]) => {
    const rows = series.map(({ name, unit, count, missing, min, mean, max, aggregate, aggregation }) => [
      name,
      formatCount(count),
      formatCount(missing),
      ...[min, mean, max].map((value) => formatValue(value, unit)),
      aggregate === null ? NO_VALUE : `${aggregation} ${formatValue(aggregate, unit)}`,
    ]);
    return `${title}\n${formatTable(['Series', 'Count', 'Missing', 'Min', 'Mean', 'Max', 'Aggregate'], rows, [1, 2, 3, 4, 5])}`;
  });
}

function kernelTable({ kernels }: Summary): string {
  const allNs = kernels.reduce((sum, { totalNs }) => sum + totalNs, 0);
  const rows = kernels.slice(0, MOST_ROWS).map(({ name, calls, totalNs, meanNs, minNs, maxNs }) => {
    const times = [totalNs, meanNs, minNs, maxNs].map((ns) => formatDuration(ns));
    return [formatCount(calls), formatPercent(totalNs / allNs), ...times, shortened(name)];
  });
  return rows.length > 0
    ? formatTable(['Calls', 'Share', 'Total', 'Mean', 'Min', 'Max', 'Kernel'], rows, [0, 1, 2, 3, 4, 5]) +
        more(kernels.length)
    : '';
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
    .slice(0, MOST_ROWS)
    .map((gap) => `Gap, ${between(gap.startNs, gap.endNs)} (${gap.reason}): ${gap.message}`);
  return [
    counts.length > 0 && `Spans: ${counts.join(', ')}`,
    gapLines.join('\n') + more(gaps.length),
    ...notes.map(({ startNs, endNs, text }) => `Note, ${between(startNs, endNs)}: ${text}`),
  ]
    .filter(Boolean)
    .join('\n');
}

export function summaryText(summary: Summary): string {
  const parts = [
    heading(summary),
    ...seriesTables(summary.series),
    kernelTable(summary),
    counterTable(summary),
    energyLines(summary),
    threadLines(summary),
    eventLines(summary),
  ];
  return printable(parts.filter(Boolean).join('\n\n'));
}

export function warn(warnings: string[]): void {
  for (const warning of warnings) process.stderr.write(printable(`zescope: warning: ${warning}\n`));
}
