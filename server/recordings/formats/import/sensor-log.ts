// The logs of xpu-smi and nvidia-smi: a row for each device at each time of day.
import { ZescopeError } from '../../../../shared/base/errors.ts';
import { remember } from '../../../../shared/base/remember.ts';
import { formatValue } from '../../../../shared/base/units.ts';
import type { Column, Table } from '../../../../shared/model/series.ts';
import type { Span } from '../../../../shared/model/sink.ts';
import type { Sheet } from '../../../../shared/recordings/sheet.ts';
import { nameAndUnit } from '../text/cells.ts';
import type { Row } from '../text/delimited.ts';
import { detached } from '../text/text-file.ts';
import { excerpt } from '../warnings.ts';
import { ClockTimes } from './clock-times.ts';
import { importedColumns, type numberedPlace } from './columns.ts';
import type { ImportTarget } from './target.ts';

const USUAL_PERIOD_NS = 1e9;
/** A row that comes this many periods after the one before follows a gap. */
const GAP_PERIODS = 10;
/** So many rows wait until they have shown the period, as the first step may be a pause. */
const OPENING_ROWS = 8;
/** These count from when the driver was loaded, so neither their sum nor their mean says anything. */
const RUNNING_TOTAL = /energy|error|reset|replay|reasons_counters/i;

/** What a tool's header says of the rows under it. */
export interface LogLayout {
  group: string;
  names: string[];
  /** -1 if the log has no times. */
  timeAt: number;
  valuesAt: number[];
  /** Undefined if the row names no device. */
  placeOf: (row: Row) => ReturnType<typeof numberedPlace> | undefined;
  /** Empty if it is not throttled. */
  throttleOf: (row: Row) => string;
}

interface Sample {
  endNs: number;
  values: number[];
  throttle: string;
}

/** Rows with no times make a table, since a timeline would show times that nobody measured. */
export function untimedRows(target: ImportTarget, sheet: Omit<Sheet, 'kind'>, fix: string): (values: number[]) => void {
  target.warnings.once('untimed', `The file has no times, so it opens as a table. ${fix} to get a timeline.`);
  const add = target.sheet({ ...sheet, kind: 'samples' });
  let rows = 0;
  return (values) => add({ kernel: '', label: String(++rows), values });
}

/** The rows of one device or tile. Each is taken to cover the time since the one before. */
class PlaceRows {
  readonly #target: ImportTarget;
  readonly #table: Table;
  readonly #add: ReturnType<ImportTarget['table']>;
  #opening?: Sample[] = [];
  #lastEndNs?: number;
  #periodNs = 0;
  #episode?: Span<number>;
  #rows = 0;
  #stepsBack = 0;
  readonly #utilizations: { at: number; rows: number; sum: number }[];

  constructor(target: ImportTarget, table: Table) {
    this.#target = target;
    this.#table = table;
    this.#add = target.table(table);
    this.#utilizations = table.columns.flatMap(({ name }, at) => (/util/i.test(name) ? { at, rows: 0, sum: 0 } : []));
  }

  add(sample: Sample): void {
    if (!this.#opening) this.#write(sample);
    else if (this.#opening.push(sample) === OPENING_ROWS) this.#writeOpening(this.#opening);
  }

  finish(): void {
    if (this.#opening) this.#writeOpening(this.#opening);
    // Runs that were appended to one file go back once each.
    if (this.#stepsBack > Math.max(1, this.#rows / 5)) {
      throw new ZescopeError('input', `The rows of ${this.#table.deviceName} are not in the order of their times.`, {
        fix: 'Sort them by their timestamps, oldest first.',
      });
    }
    if (this.#episode) this.#target.span(this.#episode);
    // xpu-smi gives N/A for an idle engine, so the mean of the other rows makes an idle GPU look busy.
    for (const { at, rows, sum } of this.#utilizations.filter(({ rows }) => rows > 0 && rows < this.#rows)) {
      const { name, unit } = this.#table.columns[at];
      const [mean, ifIdle] = [rows, this.#rows].map((count) => formatValue(sum / count, unit));
      const covers = `The mean of ${mean} for ${excerpt(name)} covers only ${rows} of ${this.#rows} rows`;
      this.#target.warnings.add(
        `idle ${name}`,
        `${covers} of ${this.#table.deviceName}. It is ${ifIdle} if the others are idle.`,
      );
    }
  }

  #writeOpening(samples: Sample[]): void {
    this.#opening = undefined;
    const steps = samples.map(({ endNs }, at) => endNs - samples[at - 1]?.endNs).filter((ns) => ns > 0);
    this.#periodNs = steps.sort((a, b) => a - b)[(steps.length - 1) >> 1] ?? 0;
    for (const sample of samples) this.#write(sample);
  }

  #write({ endNs, values, throttle }: Sample): void {
    const { device, tile, group, kind, provenance } = this.#table;
    const sinceNs = endNs - (this.#lastEndNs ?? NaN);
    if (sinceNs > GAP_PERIODS * Math.max(this.#periodNs, USUAL_PERIOD_NS)) {
      const why = { reason: 'not-sampled', message: 'The dump has no rows here' } as const;
      this.#target.gap({ device, tile, group, kind, ...why, startNs: this.#lastEndNs!, endNs: endNs - this.#periodNs });
    } else if (sinceNs > 0) {
      this.#periodNs = sinceNs;
    } else if (sinceNs < 0) {
      this.#stepsBack++;
    } else if (sinceNs === 0) {
      const cause = 'a spreadsheet may have dropped the seconds';
      this.#target.warnings.add('same time', `Two rows of ${this.#table.deviceName} have the same time: ${cause}.`);
    }
    // Another device's first row has set the zero, give or take the moment between the two.
    const durationNs =
      Math.min(this.#periodNs, Math.max(0, endNs - (this.#target.zeroNs ?? -Infinity))) || this.#periodNs;
    this.#lastEndNs = endNs;
    this.#add(endNs, durationNs, values);
    this.#rows++;
    for (const total of this.#utilizations.filter(({ at }) => !Number.isNaN(values[at]))) {
      total.rows++;
      total.sum += values[total.at];
    }

    const startNs = endNs - durationNs;
    if (this.#episode?.name === throttle && this.#episode.endNs === startNs) return void (this.#episode.endNs = endNs);
    if (this.#episode) this.#target.span(this.#episode);
    this.#episode = throttle
      ? { device, tile, provenance, kind: 'throttle', name: detached(throttle), startNs, endNs }
      : undefined;
  }
}

function columnsOf({ names, valuesAt }: LogLayout): Column[] {
  return importedColumns(
    valuesAt.map((index) => {
      const { name, unit } = nameAndUnit(names[index]);
      const isCelsius = /^(celsius degree|c)$/i.test(unit) || (unit === '' && /^temperature\./i.test(name));
      return { name, unit: isCelsius ? '°C' : unit, aggregation: RUNNING_TOTAL.test(name) ? 'none' : 'mean' };
    }),
  );
}

/** Logs with other columns may follow each other in one file, on one clock. */
export async function readSensorLog(
  target: ImportTarget,
  read: (begin: (layout: LogLayout) => (row: Row) => void) => Promise<void>,
): Promise<void> {
  const clock = new ClockTimes(target.warnings);
  const places = new Map<string, PlaceRows>();
  const finish = (): void => {
    for (const rows of places.values()) rows.finish();
    places.clear();
  };
  await read((layout) => {
    finish();
    const { group, timeAt, valuesAt } = layout;
    const columns = columnsOf(layout);
    const sheets = new Map<string, (values: number[]) => void>();
    return (row) => {
      const place = layout.placeOf(row);
      if (!place) return target.warnings.add('device', `Line ${row.line} was left out: it names no device.`);
      const [id, values] = [`${place.device} ${place.tile}`, valuesAt.map(row.number)];
      if (timeAt < 0) {
        return remember(sheets, id, () => untimedRows(target, { ...place, group, columns }, 'Query timestamp too'))(
          values,
        );
      }
      const endNs = clock.next(row.cell(timeAt));
      if (Number.isNaN(endNs)) {
        return target.warnings.add('time', `Line ${row.line} was left out: ${excerpt(row.cell(timeAt))} is no time.`);
      }
      target.start(clock.wallOriginNs);
      const table = (): Table => ({ ...place, group, kind: 'telemetry', periodNs: null, columns });
      remember(places, id, () => new PlaceRows(target, table())).add({
        endNs,
        values,
        throttle: layout.throttleOf(row),
      });
    };
  });
  finish();
}
