// Series that are worked out from a metric group's counters when they are read. Nothing stores them.
import { plainName } from '../../counters/near-matches.ts';
import { LIMIT_BAND, seriesOf, type Column, type Series, type Table } from '../../model/series.ts';
import { LIMITING, busiestUnit, loadOf } from '../bottleneck.ts';
import type { Limiter, MemoryLevel } from '../evidence.ts';
import { levelTitles, limiterTitles } from '../text.ts';
import { familyOf, type DeviceHints, type Family } from './hardware.ts';
import { loadsOf } from './loads.ts';
import { levelTraffic } from './memory.ts';
import { Reading } from './pass.ts';
import { flopRates, pipeLoads, xveCount, type Engines } from './pipes.ts';

/** The band's flags, lowest bit first. */
const BAND: Limiter[] = ['matrix', 'compute', 'memory', 'cache', 'local-memory', 'latency', 'unknown'];
/** With threads on the XVEs for less of the time than this, the GPU is mostly waiting for work. */
const MIN_BUSY = 0.3;
export const SECOND_NS = 1e9;

interface Device extends Engines {
  hints: DeviceHints;
}

/** `reading` holds the counts of one second. */
type Formula = (reading: Reading, device: Device) => number | null | undefined;

export interface DerivedSeries {
  series: Series;
  /** One of its inputs, which has the rows that it has. */
  timedBy: Series;
  /** `read` gives a counter's count per second, or its mean. NaN if they do not tell. */
  valueOf: (read: (input: Series) => number) => number;
}

const percent = (share?: number | null): number => (share ?? NaN) * 100;

const bandwidth =
  (level: MemoryLevel): Formula =>
  (reading) => {
    const { readBytes, writtenBytes } = levelTraffic([reading], level);
    return (readBytes ?? NaN) + (writtenBytes ?? NaN);
  };

const pipeUse =
  (pipe: string): Formula =>
  (reading, device) =>
    percent(pipeLoads([reading], device, []).find(({ id }) => id === pipe)?.utilization);

const flopRate =
  (onMatrix: boolean): Formula =>
  (reading, device) => {
    const rates = flopRates([reading], device).filter(({ precision }) => precision.startsWith('XMX') === onMatrix);
    return rates.length > 0 ? rates.reduce((all, { perSecond }) => all + perSecond, 0) : NaN;
  };

const limit: Formula = (reading, device) => {
  const busy = (reading.share('xveactive') ?? NaN) + (reading.share('xvestall') ?? NaN);
  if (Number.isNaN(busy)) return NaN;
  const { units } = loadsOf([reading], device, device.hints, SECOND_NS);
  const busiest = busiestUnit(units);
  const isFull = busiest !== undefined && loadOf(busiest) >= LIMITING;
  if (!isFull && busy < MIN_BUSY) return 0;
  const isMemoryKnown = units.some((unit) => unit.id === 'memory' && loadOf(unit) >= 0);
  return 2 ** BAND.indexOf(isFull ? busiest.limiter : isMemoryKnown ? 'latency' : 'unknown');
};

const gauge = (name: string, unit: string, description: string, formula: Formula): [Column, Formula] => [
  { name, unit, description, type: 'f64', aggregation: 'mean' },
  formula,
];

const FORMULAS: [Column, Formula][] = [
  [
    {
      name: LIMIT_BAND,
      unit: '',
      description: 'The unit that is at 60 % of its peak or more. If none is, latency.',
      type: 'f64',
      aggregation: 'or',
      flags: BAND.map((limiter) => limiterTitles[limiter]),
    },
    limit,
  ],
  gauge('Matrix pipe use', '%', 'Of the peak of XMX.', pipeUse('xmx')),
  gauge('Float pipe use', '%', 'Of the peak of ALU0.', pipeUse('alu0')),
  gauge('Integer and math pipe use', '%', 'Of the peak of ALU1.', pipeUse('alu1')),
  gauge('Matrix FLOP rate', 'FLOP/s', 'Taken as 16-bit unless the group counts each precision.', flopRate(true)),
  gauge('Vector FLOP rate', 'FLOP/s', 'At most: each slot counts as a full multiply-add.', flopRate(false)),
  ...(['slm', 'l1', 'l3', 'memory', 'host'] as const).map((level) =>
    gauge(`${levelTitles[level]} bandwidth`, 'B/s', 'Reads and writes together.', bandwidth(level)),
  ),
  ...(['l1', 'l3'] as const).map((level) =>
    gauge(`${levelTitles[level]} hit ratio`, '%', 'Hits over accesses.', (reading) =>
      percent(levelTraffic([reading], level).hitRatio),
    ),
  ),
];

export const DERIVED_NAMES = FORMULAS.flatMap(([{ name, flags }]) => (flags ? [] : name));

function evaluator(
  formula: Formula,
  columns: Map<string, Series>,
  family: Family,
  hints: DeviceHints,
): DerivedSeries['valueOf'] {
  return (read) => {
    const reading = new Reading((name) => {
      const column = columns.get(name);
      return name === 'gputime' ? SECOND_NS : column && read(column);
    });
    let xves: number | undefined;
    const device = {
      family,
      hints,
      // Only a formula that needs it pays for reading its counters.
      get xves() {
        return (xves ??= xveCount(reading, family));
      },
    };
    return formula(reading, device) ?? NaN;
  };
}

/** Those for which the table has the counters. `tiles` is how many the card has. */
export function derivedSeries(table: Table, tiles: number): DerivedSeries[] {
  const columns = new Map(seriesOf(table).map((column) => [plainName(column.name), column]));
  const hints = { name: table.deviceName, stacks: table.tile === null ? tiles : 1 };
  const family = table.kind === 'counters' && familyOf([...columns.keys()], hints);
  if (!family) return [];
  return FORMULAS.flatMap(([column, formula]) => {
    const valueOf = evaluator(formula, columns, family, hints);
    const inputs: Series[] = [];
    const trial = valueOf((input) => {
      inputs.push(input);
      return 1;
    });
    if (Number.isNaN(trial) || columns.has(plainName(column.name))) return [];
    return {
      series: { ...seriesOf({ ...table, columns: [column] })[0], isDerived: true },
      timedBy: inputs[0],
      valueOf,
    };
  });
}
