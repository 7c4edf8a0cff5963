// What a summary has besides its series and kernels: throttling, and the other tables of a unitrace report.
import { formatCount, formatDuration, formatValue, plural } from '../../../shared/base/units.ts';
import type { KernelSummary, Summary } from '../../../shared/recordings/summary.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';

const MAX_ROWS = 20;
const MAX_NAME = 100;
const SPILLS = 'These kernels spill registers to memory, this much for each hardware thread.';

function table<Row extends { name: string }>(
  title: string,
  headings: string[],
  rows: Row[],
  cellsOf: (row: Row) => string[],
): string {
  if (rows.length === 0) return '';
  const shown = rows.slice(0, MAX_ROWS).map((row) => {
    return [...cellsOf(row), row.name.length > MAX_NAME ? `${row.name.slice(0, MAX_NAME)}…` : row.name];
  });
  const more = rows.length > MAX_ROWS ? `\n… and ${rows.length - MAX_ROWS} more; --json lists all.` : '';
  return `${title}\n${formatTable([...headings.map(numeric), prose('Name')], shown)}${more}`;
}

const timesTable = (title: string, rows: KernelSummary[]): string =>
  table(title, ['Calls', 'Total', 'Mean', 'Min', 'Max'], rows, ({ calls, totalNs, meanNs, minNs, maxNs }) => [
    formatCount(calls),
    ...[totalNs, meanNs, minNs, maxNs].map((ns) => formatDuration(ns)),
  ]);

export function reportTables(summary: Summary): string[] {
  const { deviceTiming, kernelProperties, submissions, hostCalls, throttles, trace } = summary;
  return [
    timesTable(
      'The file’s timing table. The times above are those of counter queries, which take longer.',
      deviceTiming,
    ),
    table('Kernel properties', ['SIMD', 'Registers', 'SLM', 'Private', 'Spills'], kernelProperties, (row) => [
      ...[row.simdWidth, row.registers].map((count) => formatValue(count)),
      ...[row.slmBytes, row.privateBytes, row.spillBytes].map((bytes) => formatValue(bytes, 'bytes')),
    ]),
    table(SPILLS, ['Spills'], trace?.spills ?? [], ({ spillBytes }) => [formatValue(spillBytes, 'bytes')]),
    table('Submissions', ['Tile', 'Calls', 'Append', 'Submit', 'Execute'], submissions, (row) => [
      String(row.tile ?? ''),
      formatValue(row.calls),
      ...[row.appendNs, row.submitNs, row.executeNs].map((ns) => formatDuration(ns)),
    ]),
    timesTable('Host calls', hostCalls),
    throttles
      .map(
        ({ name, episodes, totalNs }) =>
          `Throttled for ${formatDuration(totalNs)} (${plural(episodes, 'episode')}): ${name}`,
      )
      .join('\n'),
  ];
}
