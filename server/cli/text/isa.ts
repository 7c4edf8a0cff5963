import type { StallTable } from '../../../shared/counters/stalls.ts';
import type { IsaKernel, IsaLine, IsaResult } from '../../../shared/kernels/isa/listing.ts';
import { describeStalls, type InstructionStalls } from '../../../shared/kernels/isa/measured.ts';
import { memoryRemarks } from '../../../shared/kernels/isa/remarks.ts';
import { summaryRows } from '../../../shared/kernels/isa/summary.ts';
import type { LaunchCounter } from '../../../shared/kernels/result.ts';
import type { Provenance } from '../../../shared/model/reading.ts';
import { formatValue } from '../../../shared/base/units.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';

/** What a device has to put beside the code. */
export interface Measured {
  counters?: { device: string; provenance: Provenance; values: LaunchCounter[] };
  /** `placed` is null where the addresses fit no listed kernel. */
  stalls?: StallTable & { placed: { kernel: string; instructions: InstructionStalls[] } | null };
}

function summaryTable(titles: string[], kernels: IsaKernel[]): string {
  const rows = summaryRows(kernels).map(({ label, texts, detail }) => [detail ? `  ${label}` : label, ...texts]);
  return formatTable([kernels[0].name, ...titles.map(numeric)], rows);
}

const SOURCE_EXCERPT = 60;
const LINE_COLUMNS: [title: string, key: Exclude<keyof IsaLine, 'line' | 'header'>][] = [
  ['Instructions', 'instructions'],
  ['Live registers', 'liveRegisters'],
  ['Spills', 'spills'],
  ['Fills', 'fills'],
  ['Private reads', 'privateReads'],
  ['Private writes', 'privateWrites'],
];

function lineTable({ lines }: IsaKernel, source: string[]): string | false {
  const columns = LINE_COLUMNS.filter(([, key]) => lines.some((line) => line[key] > 0));
  const rows = lines.map((one) => [
    one.line ?? one.header ?? '',
    ...columns.map(([, key]) => one[key] || ''),
    ...(source.length > 0 ? [(source[(one.line ?? 0) - 1] ?? '').trim().slice(0, SOURCE_EXCERPT)] : []),
  ]);
  const titles = [
    ...['Line', ...columns.map(([title]) => title)].map(numeric),
    ...(source.length > 0 ? ['Source'] : []),
  ];
  return rows.length > 0 && formatTable(titles, rows);
}

/** The assembly, with each source line as a comment above the code that came from it. */
function listing({ name, instructions }: IsaKernel, source: string[], stalls: Measured['stalls']): string {
  const samples = stalls?.placed?.kernel === name ? stalls.placed.instructions : [];
  const sampled = new Map(samples.map((sample) => [sample.offset, describeStalls(sample, stalls!.reasons)]));
  let shown: string | undefined;
  const lines = instructions.flatMap(({ offset, label, text, line, header, liveRegisters }) => {
    const origin = line === null ? header : `${line}: ${source[line - 1]?.trim() ?? ''}`;
    const above = [...(label ? [`${label}:`] : []), ...(origin && origin !== shown ? [`// ${origin}`] : [])];
    shown = origin ?? shown;
    const stalled = sampled.has(offset) ? `  <- ${sampled.get(offset)}` : '';
    return [
      ...above,
      `  ${offset.toString(16).padStart(4, '0')}  ${String(liveRegisters).padStart(3)}  ${text}${stalled}`,
    ];
  });
  return [`// ${name}: offset, live registers, instruction`, ...lines].join('\n');
}

function measuredSections({ counters, stalls }: Measured): string[] {
  const sections: string[] = [];
  if (counters) {
    const rows = counters.values.map(({ name, tile, value, unit }) => [name, tile ?? '', formatValue(value, unit)]);
    sections.push(`One launch, ${counters.provenance} on ${counters.device}:`);
    sections.push(formatTable([prose('Counter'), numeric('Tile'), numeric('Value')], rows));
  }
  if (stalls) {
    const totals = describeStalls({ counts: stalls.totals }, stalls.reasons) || 'none';
    const unplaced = stalls.placed || stalls.rows.length === 0 ? '' : '\nTheir addresses do not fit this code.';
    sections.push(`Stall samples (${stalls.provenance}): ${totals}${unplaced}`);
  }
  return sections;
}

export function describeIsa(
  { target, kernels, notes }: IsaResult,
  { source, measured, summaryOnly }: { source?: string; measured: Measured; summaryOnly?: boolean },
): string {
  const lines = source?.split('\n') ?? [];
  const summaries = kernels.flatMap((kernel) => [
    summaryTable([target], [kernel]),
    ...memoryRemarks(kernel).map(({ message }) => message),
    lineTable(kernel, lines),
  ]);
  const listings = summaryOnly ? [] : kernels.map((kernel) => listing(kernel, lines, measured.stalls));
  return paragraphs(...summaries, ...notes, ...measuredSections(measured), ...listings);
}

export function describeIsaComparison(base: IsaResult, other: IsaResult): string {
  const titles = [base, other].map(({ source, target }) => `${source} on ${target}`);
  const tables = base.kernels.map((kernel) => {
    const twin =
      other.kernels.find(({ name }) => name === kernel.name) ?? (other.kernels.length === 1 && other.kernels[0]);
    return twin ? summaryTable(titles, [kernel, twin]) : `${kernel.name} is not in ${other.source}.`;
  });
  return paragraphs(...tables);
}
