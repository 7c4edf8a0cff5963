// The words for a record and a work-group, in tooltips and tables.
import { coordinates } from '../../../shared/threads/groups.ts';
import type { ThreadModel } from '../../../shared/threads/model.ts';
import { formatCount, formatNumber, formatPercent } from '../../../shared/base/units.ts';

export type Facts = [label: string, value: string][];

export function groupName({ context: { grid = [] } }: ThreadModel, id: number): string {
  return grid.length > 1 ? `${id} (${coordinates(id, grid).join(', ')})` : String(id);
}

export function locationName({ table }: ThreadModel, record: number): string {
  return (['slice', 'core', 'slot'] as const)
    .flatMap((level) => (table[level] ? [`${level} ${table[level][record]}`] : []))
    .join(', ');
}

export function recordFacts(model: ThreadModel, record: number): Facts {
  const { group, lanes, regions = [] } = model.table;
  const cycles = model.cycles[record];
  const facts: Facts = [
    group ? ['Work-group', groupName(model, group[record])] : ['Record', String(record)],
    ['Location', locationName(model, record)],
    ['Start', `${formatCount(model.start[record])} cycles`],
    ['Duration', `${formatCount(cycles)} cycles, ${formatNumber(cycles / model.median, 3)}× the median`],
    ['Active lanes', lanes ? String(lanes[record]) : ''],
    ...regions.map(({ name, count, cycles: spent }): Facts[number] => [
      name,
      count[record] > 0 ? `${formatPercent(spent[record] / cycles)}, entered ${formatCount(count[record])}×` : '',
    ]),
  ];
  return facts.filter(([, value]) => value !== '');
}
