// Runs and sweeps as text for a terminal.
import type { KernelFacts } from '../../shared/kernels/device.ts';
import type { RunResult, SweepPoint, SweepResult, Timing } from '../../shared/kernels/result.ts';
import type { Device } from '../../shared/model/device.ts';
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatNumber,
  formatPercent,
  formatValue,
  plural,
} from '../../shared/units.ts';
import { formatTable, printable } from './text.ts';

const LABEL_WIDTH = 10;

const deviceName = ({ name, simulated }: Device): string =>
  simulated && !/simulated/i.test(name) ? `${name} (simulated)` : name;
const signed = (fraction: number): string => `${fraction >= 0 ? '+' : ''}${formatPercent(fraction, 2)}`;

function describeTime({ medianNs, minNs, maxNs, spread, repeats, warmup }: Timing): string {
  const range = `${formatDuration(minNs)} to ${formatDuration(maxNs)}, spread ${formatPercent(spread, 2)}`;
  return `${formatDuration(medianNs)} median (${range}; ${plural(repeats, 'repeat')} after ${warmup} to warm up)`;
}

function describeFacts({ simdWidth, registers, spillBytes, localBytes }: KernelFacts): string {
  const parts = [
    simdWidth && `SIMD${simdWidth}`,
    registers && `${registers} registers`,
    spillBytes !== undefined && (spillBytes ? `${formatBytes(spillBytes)} spilled` : 'no spills'),
    localBytes && `${formatBytes(localBytes)} of local memory`,
  ];
  return parts.filter(Boolean).join(', ');
}

function describeThreads({ threads, threadsMissing, context }: RunResult): string {
  if (!threads) return [threadsMissing?.message, threadsMissing?.fix].filter(Boolean).join(' ');
  const { count, invalid, spanCycles, cycles } = threads;
  const records = `${formatCount(count)} ${context.record === 'thread' ? 'hardware thread' : context.record}${count === 1 ? '' : 's'}`;
  const each = `median ${formatCount(cycles.median)}, p99 ${formatCount(cycles.p99)}, max ${formatCount(cycles.max)}`;
  return `${records}, ${formatCount(invalid)} invalid, over ${formatCount(spanCycles)} cycles (each: ${each})`;
}

function describeProbe({ probe, context }: RunResult): string | undefined {
  if (!probe) return undefined;
  const changes = context.probe?.changes?.map((change) => `, ${change}`).join('');
  return `${signed(probe.cost)} time in the form "${probe.form}"${changes}. ${probe.outputs.message}`;
}

function regionTable({ threads }: RunResult): string | undefined {
  const regions = threads?.regions ?? [];
  const rows = regions.map((region) => [
    '  '.repeat(region.depth) + region.name,
    `${region.firstLine}-${region.lastLine}`,
    formatPercent(region.share),
    formatCount(region.entries),
  ]);
  return rows.length > 0 ? formatTable(['Region', 'Lines', 'Share', 'Entries'], rows, [2, 3]) : undefined;
}

function bufferTable({ buffers }: RunResult): string | undefined {
  const rows = Object.entries(buffers).map(([name, { type, count, changed, sum, min, max, nans }]) => [
    name,
    `${type}[${count}]`,
    changed ? 'yes' : 'no',
    nans > 0 ? plural(nans, 'NaN') : formatNumber(sum, 7),
    formatNumber(min),
    formatNumber(max),
  ]);
  return rows.length > 0 ? formatTable(['Buffer', 'Type', 'Changed', 'Sum', 'Min', 'Max'], rows, [3, 4, 5]) : undefined;
}

function counterTable({ counters }: RunResult): string | undefined {
  const rows = counters?.map(({ group, name, tile, value, unit }) => [
    `${group}.${name}`,
    tile ?? '',
    formatValue(value, unit),
  ]);
  return rows && formatTable(['Counter', 'Tile', 'Value'], rows, [1, 2]);
}

export function describeRun(result: RunResult): string {
  const lines = Object.entries({
    Kernel: `${result.kernel}, global ${result.global.join()}, local ${result.local.join()}`,
    Device: deviceName(result.device),
    Code: describeFacts(result.facts),
    Time: describeTime(result.time),
    Probes: describeProbe(result),
    Threads: describeThreads(result),
    Clocks: result.threads?.alignment.description,
    Expected: result.expected?.message,
  }).flatMap(([label, text]) => (text ? label.padEnd(LABEL_WIDTH) + text : []));
  const findings = result.findings.map(
    ({ kind, message, advice }) => `${kind}: ${message}${advice ? `\n  ${advice}` : ''}`,
  );
  const remarks = [
    ...result.warnings.map(
      ({ file, line, message }) => `${file === null ? '' : `${file}:${line}: `}warning: ${message}`,
    ),
    ...result.notes.map((note) => `note: ${note}`),
  ];
  const sections = [
    lines.join('\n'),
    result.threads && (findings.join('\n') || 'No findings.'),
    regionTable(result),
    counterTable(result),
    bufferTable(result),
    remarks.join('\n'),
    result.printed && `The kernel printed:\n${result.printed.trimEnd()}`,
  ];
  return printable(sections.filter(Boolean).join('\n\n'));
}

function settingsOf({ defines }: SweepPoint): string {
  return Object.entries(defines)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
}

export function describeSweep({ kernel, device, points }: SweepResult): string {
  const rows = points.map((point) => [
    point.local?.join() ?? '',
    settingsOf(point),
    formatDuration(point.time?.medianNs),
    formatPercent(point.time?.spread, 2),
    point.speedup ? `${point.speedup.toFixed(2)}×` : '',
    point.baseline ? 'baseline' : (point.outputs?.verdict ?? 'failed'),
  ]);
  const problems = points.flatMap((point) => {
    const message = point.error?.message ?? (point.outputs?.verdict === 'different' && point.outputs.message);
    return message ? `${[point.local?.join(), settingsOf(point)].filter(Boolean).join(' ')}: ${message}` : [];
  });
  const table = formatTable(['Local', 'Defines', 'Median', 'Spread', 'Speed-up', 'Outputs'], rows, [2, 3, 4]);
  return printable([`${kernel} on ${deviceName(device)}`, table, problems.join('\n')].filter(Boolean).join('\n\n'));
}
