import { matchesPattern, type Rule } from '../../shared/alerts/rule.ts';
import { seriesId, type Batch, type Place, type Table } from '../../shared/model/series.ts';
import { quantities } from '../../shared/telemetry/quantities.ts';
import { throttleCauses } from '../../shared/telemetry/throttle.ts';
import { formatValue } from '../../shared/units.ts';
import { changing, sustained, type Tracker } from './trackers.ts';

/** One rule applied to one series of a table. */
export interface Probe {
  series: string;
  tracker: Tracker;
  read: (batch: Batch, row: number) => number;
  describe: (value: number, from?: number) => string;
}

export function appliesTo({ enabled, device, tile }: Rule, place: Place): boolean {
  return enabled && (device ?? place.device) === place.device && (tile ?? place.tile) === place.tile;
}

/** One alert for a tile, however many of its frequency domains are held back. */
function throttleProbes(table: Table, forMs: number): Probe[] {
  const positions = table.columns.flatMap(({ name }, at) =>
    name.endsWith(quantities.throttleReasons.label) ? at : [],
  );
  if (positions.length === 0) return [];
  const throttled = (bits: number): boolean => throttleCauses(bits).length > 0;
  const read: Probe['read'] = ({ columns }, row) => {
    const known = positions.map((at) => Number(columns[at][row])).filter((bits) => !Number.isNaN(bits));
    return known.length > 0 ? known.reduce((all, bits) => all | bits) : NaN;
  };
  const series = seriesId(table, table.columns[positions[0]].name);
  const tracker = sustained(throttled, (bits) => !throttled(bits), forMs);
  return [{ series, tracker, read, describe: (bits) => `throttling (${throttleCauses(bits).join(', ')})` }];
}

export function probesFor(rule: Rule, table: Table): Probe[] {
  const { condition } = rule;
  if (condition.type === 'device-lost' || !appliesTo(rule, table)) return [];
  if (condition.type === 'throttling') return throttleProbes(table, condition.forMs);

  return table.columns.flatMap(({ name, unit }, at): Probe[] => {
    if (!matchesPattern(condition.series, name)) return [];
    const text = (value?: number): string => formatValue(value, unit);
    const common = {
      series: seriesId(table, name),
      read: ({ columns }: Batch, row: number) => Number(columns[at][row]),
    };
    if (condition.type === 'change') {
      const describe: Probe['describe'] = (value, from) => `${name} went from ${text(from)} to ${text(value)}`;
      return [{ ...common, tracker: changing(condition.by), describe }];
    }
    const excess = (value: number): number =>
      condition.direction === 'above' ? value - condition.value : condition.value - value;
    const tracker = sustained(
      (value) => excess(value) > 0,
      (value) => excess(value) <= -condition.hysteresis,
      condition.forMs,
    );
    return [
      {
        ...common,
        tracker,
        describe: (value) => `${name} at ${text(value)}, ${condition.direction} ${text(condition.value)}`,
      },
    ];
  });
}
