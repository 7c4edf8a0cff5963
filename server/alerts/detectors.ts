import { operatorWords, type Condition, type Operator, type Rule } from '../../shared/alerts/rule.ts';
import { seriesId, type Batch, type DeviceLocation, type Table } from '../../shared/model/series.ts';
import { matchesPattern } from '../../shared/base/patterns.ts';
import { quantities } from '../../shared/telemetry/quantities.ts';
import { throttleCauses } from '../../shared/telemetry/throttle.ts';
import { formatValue } from '../../shared/base/units.ts';
import { derivedColumns, type DerivedColumn } from '../../shared/verdict/counters/derived-columns.ts';
import { changing, sustained, type Tracker } from './trackers.ts';

/** Working a derived series out for each of 150,000 samples a second would take a core. */
const DERIVED_STEP_NS = 1e6;

/** One rule applied to one series of a table. */
export interface Detector {
  series: string;
  tracker: Tracker;
  read: (batch: Batch, row: number) => number;
  describe: (value: number, from?: number) => string;
}

export function appliesTo({ enabled, device, tile }: Rule, location: DeviceLocation): boolean {
  return enabled && (device ?? location.device) === location.device && (tile ?? location.tile) === location.tile;
}

/** One alert for a tile, however many of its frequency domains are held back. */
function throttleDetectors(table: Table, forMs: number): Detector[] {
  const positions = table.columns.flatMap(({ name }, at) =>
    name.endsWith(quantities.throttleReasons.label) ? at : [],
  );
  if (positions.length === 0) return [];
  const throttled = (bits: number): boolean => throttleCauses(bits).length > 0;
  const read: Detector['read'] = ({ columns }, row) => {
    const known = positions.map((at) => Number(columns[at][row])).filter((bits) => !Number.isNaN(bits));
    return known.length > 0 ? known.reduce((all, bits) => all | bits) : NaN;
  };
  const series = seriesId(table, table.columns[positions[0]].name);
  const tracker = sustained(throttled, (bits) => !throttled(bits), forMs);
  return [{ series, tracker, read, describe: (bits) => `throttling (${throttleCauses(bits).join(', ')})` }];
}

const COMPARISONS: Record<Operator, (value: number, bound: number) => boolean> = {
  '>': (value, bound) => value > bound,
  '>=': (value, bound) => value >= bound,
  '<': (value, bound) => value < bound,
  '<=': (value, bound) => value <= bound,
};

function thresholdTracker(threshold: Extract<Condition, { type: 'threshold' }>): Tracker {
  const { operator, value: bound, hysteresis, forMs } = threshold;
  const holds = COMPARISONS[operator];
  const boundOnceFiring = operator.startsWith('>') ? bound - hysteresis : bound + hysteresis;
  return sustained(
    (value) => holds(value, bound),
    (value) => !holds(value, boundOnceFiring),
    forMs,
  );
}

/** Gives each row the value of the step that it lies in. */
function inSteps({ valueIn }: DerivedColumn, { periodNs }: Table): Detector['read'] {
  const rows = Math.max(1, Math.floor(DERIVED_STEP_NS / (periodNs || Infinity)));
  let last: { batch: Batch; from: number; value: number } | undefined;
  return (batch, row) => {
    const from = row - (row % rows);
    if (last?.batch !== batch || last.from !== from)
      last = { batch, from, value: valueIn(batch, from, Math.min(from + rows, batch.endNs.length)) };
    return last.value;
  };
}

function readableIn(table: Table): { name: string; unit: string; read: Detector['read'] }[] {
  return [
    ...table.columns.map((column, at) => ({
      ...column,
      read: ({ columns }: Batch, row: number) => Number(columns[at][row]),
    })),
    ...derivedColumns(table).map((column) => ({ ...column.series, read: inSteps(column, table) })),
  ];
}

export function detectorsFor(rule: Rule, table: Table): Detector[] {
  const { condition } = rule;
  if (condition.type === 'device-lost' || !appliesTo(rule, table)) return [];
  if (condition.type === 'throttling') return throttleDetectors(table, condition.forMs);

  return readableIn(table).flatMap(({ name, unit, read }): Detector[] => {
    if (!matchesPattern(condition.series, name)) return [];
    const text = (value?: number): string => formatValue(value, unit);
    const common = { series: seriesId(table, name), read };
    if (condition.type === 'change') {
      const describe: Detector['describe'] = (value, from) => `${name} went from ${text(from)} to ${text(value)}`;
      return [{ ...common, tracker: changing(condition.by), describe }];
    }
    const describe: Detector['describe'] = (value) =>
      `${name} at ${text(value)}, ${operatorWords[condition.operator]} ${text(condition.value)}`;
    return [{ ...common, tracker: thresholdTracker(condition), describe }];
  });
}
