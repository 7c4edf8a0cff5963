import { messageWithFix } from '../../../shared/base/errors.ts';
import type { KernelFacts } from '../../../shared/kernels/device.ts';
import { hasVerdict, type RunResult, type Timing } from '../../../shared/kernels/result.ts';
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatNumber,
  formatPercent,
  formatValue,
  plural,
} from '../../../shared/base/units.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';
import { describeFindings, describeThreads } from './threads.ts';
import { describeFigures, describeVerdict } from './verdict.ts';

const LABEL_WIDTH = 10;

const signed = (fraction: number): string => `${fraction >= 0 ? '+' : ''}${formatPercent(fraction, 2)}`;

function describeTime({ medianNs, minNs, maxNs, spread, repeats, warmup }: Timing): string {
  const range = `${formatDuration(minNs)} to ${formatDuration(maxNs)}, spread ${formatPercent(spread, 2)}`;
  return `${formatDuration(medianNs)} median (${range}; ${plural(repeats, 'repeat')} after ${warmup} to warm up)`;
}

function describeFacts({ simdWidth, registers, spillBytes, localBytes }: KernelFacts): string {
  const parts = [
    simdWidth && `SIMD${simdWidth}`,
    registers && `${registers} registers`,
    spillBytes === undefined
      ? simdWidth && 'spills unknown'
      : spillBytes
        ? `${formatBytes(spillBytes)} spilled`
        : 'no spills',
    localBytes && `${formatBytes(localBytes)} of local memory`,
  ];
  return parts.filter(Boolean).join(', ');
}

function describeRecords({ threads, threadsMissing, context: { record = 'thread' } }: RunResult): string | undefined {
  if (!threads) return threadsMissing && messageWithFix(threadsMissing);
  return describeThreads(threads, record === 'thread' ? 'hardware thread' : record);
}

function describeProbe({ probe, context }: RunResult): string | undefined {
  if (!probe) return undefined;
  const changes = (context.probe?.changes ?? []).map((change) => `, ${change}`).join('');
  return `${signed(probe.cost)} time in the form "${probe.form}"${changes}. ${probe.outputs.message}`;
}

function regionTable({ threads }: RunResult): string {
  const regions = threads?.regions ?? [];
  const rows = regions.map((region) => [
    '  '.repeat(region.depth) + region.name,
    `${region.firstLine}-${region.lastLine}`,
    formatPercent(region.share),
    formatCount(region.entries),
  ]);
  return formatTable(['Region', 'Lines', numeric('Share'), numeric('Entries')], rows);
}

function bufferTable({ buffers }: RunResult): string {
  const rows = Object.entries(buffers).map(([name, { type, count, changed, sum, min, max, nans }]) => [
    name,
    `${type}[${count}]`,
    changed ? 'yes' : 'no',
    nans > 0 ? plural(nans, 'NaN') : formatNumber(sum, 7),
    formatNumber(min),
    formatNumber(max),
  ]);
  return formatTable(['Buffer', 'Type', 'Changed', ...['Sum', 'Min', 'Max'].map(numeric)], rows);
}

function counterTable({ counters }: RunResult): string {
  const rows = counters?.map(({ group, name, tile, value, unit }) => [
    `${group}.${name}`,
    tile ?? '',
    formatValue(value, unit),
  ]);
  return formatTable([prose('Counter'), numeric('Tile'), numeric('Value')], rows ?? []);
}

export function describeRun(result: RunResult): string {
  const lines = Object.entries({
    Kernel: `${result.kernel}, global ${result.global.join()}, local ${result.local.join()}`,
    Device: result.device.name,
    Code: describeFacts(result.facts),
    Time: describeTime(result.time),
    Probes: describeProbe(result),
    Threads: describeRecords(result),
    Clocks: result.threads?.alignment.description,
    Expected: result.expected?.message,
  }).flatMap(([label, text]) => (text ? label.padEnd(LABEL_WIDTH) + text : []));
  const remarks = [
    ...result.warnings.map(
      ({ file, line, message }) => `${file === null ? '' : `${file}:${line}: `}warning: ${message}`,
    ),
    ...result.notes.map((note) => `note: ${note}`),
  ];
  return paragraphs(
    hasVerdict(result) && describeVerdict(result),
    lines.join('\n'),
    // A server of an earlier release gives no verdict.
    hasVerdict(result) ? describeFigures(result.figures) : result.threads && describeFindings(result.findings),
    regionTable(result),
    counterTable(result),
    bufferTable(result),
    remarks.join('\n'),
    result.printed && `The kernel printed:\n${result.printed.trimEnd()}`,
  );
}
