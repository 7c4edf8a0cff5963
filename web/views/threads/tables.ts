// The rows and columns of the table behind each chart.
import type { CoreRow } from '../../../shared/threads/cores.ts';
import { groupTimes } from '../../../shared/threads/groups.ts';
import type { ThreadModel } from '../../../shared/threads/model.ts';
import { meanOf } from '../../../shared/threads/occupancy.ts';
import { indices, masked, sortedBy } from '../../../shared/threads/order.ts';
import { formatCount, formatNumber, formatPercent } from '../../../shared/base/units.ts';
import { valueAt, type Interval } from '../../ui/canvas/interval.ts';
import { numberColumn, type TableColumn } from '../../ui/table.ts';
import { groupName, locationName } from './describe.ts';
import type { Bin } from './histogram.ts';

/** Tables of records and work-groups list the slowest of the selection, up to this many. */
export const MAX_ROWS = 1000;
const OCCUPANCY_STEPS = 50;

const slowestOf = (quickestFirst: Uint32Array): number[] => Array.from(quickestFirst.subarray(-MAX_ROWS)).reverse();

export function coreColumns(model: ThreadModel): TableColumn<CoreRow>[] {
  return [
    { title: 'Core', value: ({ core }) => String(core) },
    ...(model.table.slice ? [numberColumn<CoreRow>('Slice', ({ slice }) => slice)] : []),
    numberColumn('Records', ({ threads }) => threads),
    numberColumn('Most at once', ({ peak }) => peak),
    numberColumn('Busy', ({ busy }) => busy / model.span, formatPercent),
    numberColumn('First start', ({ firstStart }) => firstStart),
    numberColumn('Last end', ({ lastEnd }) => lastEnd),
    numberColumn('Median cycles', ({ median }) => median),
    numberColumn('Max cycles', ({ max }) => max),
  ];
}

export function recordRows({ byCycles }: ThreadModel, mask?: Uint8Array): number[] {
  return slowestOf(mask ? masked(byCycles, mask) : byCycles);
}

export function recordColumns(model: ThreadModel): TableColumn<number>[] {
  const { group, core, lanes } = model.table;
  const columns: (TableColumn<number> | undefined)[] = [
    { title: 'Record', value: String },
    group && { title: 'Work-group', value: (i) => groupName(model, group[i]) },
    core && { title: 'Location', value: (i) => locationName(model, i) },
    lanes && numberColumn('Active lanes', (i) => lanes[i]),
    numberColumn('Start', (i) => model.start[i]),
    numberColumn('Cycles', (i) => model.cycles[i]),
    numberColumn(
      '× median',
      (i) => model.cycles[i] / model.median,
      (ratio) => formatNumber(ratio, 3),
    ),
  ];
  return columns.filter((column) => column !== undefined);
}

export interface GroupRow {
  id: number;
  cycles: number;
}

export function groupRows(model: ThreadModel, records: Uint32Array): GroupRow[] {
  const { ids, cycles } = groupTimes(model.table, { valid: records, cycles: model.cycles });
  return slowestOf(sortedBy(indices(ids.length), cycles)).map((g) => ({ id: ids[g], cycles: cycles[g] }));
}

export function groupColumns(model: ThreadModel): TableColumn<GroupRow>[] {
  return [
    { title: 'Work-group', value: ({ id }) => groupName(model, id) },
    numberColumn('Cycles of its slowest thread', ({ cycles }) => cycles),
  ];
}

export const binColumns: TableColumn<Bin>[] = [
  {
    title: 'Cycles',
    value: ({ from }) => from,
    format: ({ from, to }) => `${formatCount(from)} to ${formatCount(to)}`,
  },
  numberColumn('Count', ({ count }) => count),
];

export function occupancyRows(range: Interval): Interval[] {
  return Array.from({ length: OCCUPANCY_STEPS }, (_, step) => ({
    start: valueAt(range, step / OCCUPANCY_STEPS),
    end: valueAt(range, (step + 1) / OCCUPANCY_STEPS),
  }));
}

export function occupancyColumns({ occupancy, headline }: ThreadModel): TableColumn<Interval>[] {
  const { limit } = headline.occupancy;
  const running = ({ start, end }: Interval): number => meanOf(occupancy, start, end);
  return [
    {
      title: 'Cycles',
      value: ({ start }) => start,
      format: ({ start, end }) => `${formatCount(start)} to ${formatCount(end)}`,
    },
    numberColumn('Mean running', running, formatNumber),
    numberColumn('Of the limit', (step) => limit && running(step) / limit.threads, formatPercent),
  ];
}
