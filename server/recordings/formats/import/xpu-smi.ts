import type { Span } from '../../../../shared/model/sink.ts';
import type { Table } from '../../../../shared/model/series.ts';
import { columnKey, nameAndUnit } from '../text/cells.ts';
import { hasHeader, readDelimited, type Row } from '../text/delimited.ts';
import { forEachObject, isObject, numberIn, textIn } from '../text/json-objects.ts';
import { isBlank } from '../text/numbers.ts';
import { detached } from '../text/text-file.ts';
import { excerpt } from '../warnings.ts';
import { ClockTimes } from './clock-times.ts';
import { importedColumns, numberedPlace } from './columns.ts';
import type { Format } from './format.ts';
import type { ImportTarget } from './target.ts';

const USUAL_PERIOD_NS = 1e9;
/** A row that comes this many periods after the one before follows a gap. */
const GAP_PERIODS = 10;

const NOT_A_SERIES =
  /^(|timestamp|deviceid|tileid|index|name|uuid|serial|\w+version|pci\.\w+|ecc\.mode\.\w+)$|throttle/;
/** These count from when the driver was loaded, so neither their sum nor their mean says anything. */
const RUNNING_TOTAL = /energy|error|reset|replay/i;
const NOT_THROTTLED = /^(not\s*throttled|none|not active|0|0x0+)$/i;

const isHeader = (keys: string[]): boolean =>
  keys.includes('timestamp') && (keys.includes('deviceid') || keys.includes('index'));

/** The rows of one device or tile. Each is taken to cover the time since the one before. */
class PlaceRows {
  readonly #target: ImportTarget;
  readonly #table: Table;
  readonly #add: ReturnType<ImportTarget['table']>;
  /** Waits for the second, which tells how long it was. */
  #first?: { endNs: number; values: number[]; throttle: string };
  #lastEndNs?: number;
  #periodNs?: number;
  #episode?: Span<number>;

  constructor(target: ImportTarget, table: Table) {
    this.#target = target;
    this.#table = table;
    this.#add = target.table(table);
  }

  add(endNs: number, values: number[], throttle: string): void {
    const lastEndNs = this.#lastEndNs;
    this.#lastEndNs = endNs;
    if (lastEndNs === undefined) return void (this.#first = { endNs, values, throttle });
    const sinceNs = endNs - lastEndNs;
    const afterGap = sinceNs > GAP_PERIODS * Math.max(this.#periodNs ?? Infinity, USUAL_PERIOD_NS);
    if (sinceNs > 0 && !afterGap) this.#periodNs = sinceNs;
    const durationNs = this.#periodNs ?? USUAL_PERIOD_NS;
    this.#writeFirst(durationNs);
    if (afterGap) {
      const { device, tile, group, kind } = this.#table;
      const why = { reason: 'not-sampled', message: 'The dump has no rows here' } as const;
      this.#target.gap({ device, tile, group, kind, ...why, startNs: lastEndNs, endNs: endNs - durationNs });
    }
    this.#write(endNs, durationNs, values, throttle);
  }

  finish(): void {
    this.#writeFirst(USUAL_PERIOD_NS);
    if (this.#episode) this.#target.span(this.#episode);
  }

  #writeFirst(durationNs: number): void {
    if (this.#first) this.#write(this.#first.endNs, durationNs, this.#first.values, this.#first.throttle);
    this.#first = undefined;
  }

  #write(endNs: number, durationNs: number, values: number[], throttle: string): void {
    this.#add(endNs, durationNs, values);
    const startNs = endNs - durationNs;
    if (this.#episode?.name === throttle && this.#episode.endNs === startNs) return void (this.#episode.endNs = endNs);
    if (this.#episode) this.#target.span(this.#episode);
    const { device, tile, provenance } = this.#table;
    this.#episode =
      isBlank(throttle) || NOT_THROTTLED.test(throttle)
        ? undefined
        : { device, tile, provenance, kind: 'throttle', name: detached(throttle), startNs, endNs };
  }
}

function rowReader(names: string[], target: ImportTarget, clock: ClockTimes, all: PlaceRows[]): (row: Row) => void {
  const keys = names.map(columnKey);
  const valuesAt = keys.flatMap((key, index) => (NOT_A_SERIES.test(key) ? [] : [index]));
  const columns = importedColumns(
    valuesAt.map((index) => {
      const { name, unit } = nameAndUnit(names[index]);
      const aggregation = RUNNING_TOTAL.test(name) ? 'none' : 'mean';
      return { name, unit: /^(celsius degree|c)$/i.test(unit) ? '°C' : unit, aggregation };
    }),
  );
  const [timeAt, tileAt] = [keys.indexOf('timestamp'), keys.indexOf('tileid')];
  const deviceAt = keys.indexOf(keys.includes('deviceid') ? 'deviceid' : 'index');
  const throttleAt = keys.findIndex((key) => key.includes('throttle'));
  const places = new Map<string, PlaceRows>();

  return ({ cells, line, number }) => {
    const endNs = clock.next(cells[timeAt]);
    if (Number.isNaN(endNs) || Number.isNaN(number(deviceAt))) {
      const found = `${excerpt(cells[timeAt])} and ${excerpt(cells[deviceAt])}`;
      return target.warnings.add('time', `Line ${line} was left out: ${found} are not a time and a device.`);
    }
    target.start(clock.wallOriginNs);
    const place = numberedPlace(number(deviceAt), number(tileAt));
    const id = `${place.device} ${place.tile}`;
    if (!places.has(id)) {
      places.set(id, new PlaceRows(target, { ...place, group: 'xpu-smi', kind: 'telemetry', periodNs: null, columns }));
      all.push(places.get(id)!);
    }
    places.get(id)!.add(endNs, valuesAt.map(number), cells[throttleAt] ?? '');
  };
}

/** Dumps with other columns may follow each other in one file, on one clock. */
async function readDumps(
  target: ImportTarget,
  read: (begin: (names: string[]) => (row: Row) => void) => Promise<void>,
): Promise<void> {
  const clock = new ClockTimes();
  const places: PlaceRows[] = [];
  const finish = (): void => places.splice(0).forEach((rows) => rows.finish());
  await read((names) => {
    finish();
    return rowReader(names, target, clock, places);
  });
  finish();
}

export const xpuSmi: Format = {
  id: 'xpu-smi',
  title: 'xpu-smi dump',
  expects: 'a header with Timestamp and DeviceId',
  detect: (head) => hasHeader(head, isHeader),
  read: (file, target) =>
    readDumps(target, (begin) =>
      readDelimited(file, target.warnings, { isHeader, onHeader: ({ names }) => begin(names) }),
    ),
};

export const xpuSmiJson: Format = {
  id: 'xpu-smi-json',
  title: 'xpu-smi dump -j',
  expects: 'JSON objects with timestamp, device and metrics',
  detect: (head) => /"timestamp"\s*:\s*"[^"]{0,40}"\s*,\s*"device"\s*:\s*\d+\s*,\s*"metrics"/.test(head),
  read: (file, target) =>
    readDumps(target, (begin) => {
      let dump: { id: string; onRow: (row: Row) => void } | undefined;
      let line = 0;
      return forEachObject(file, target.warnings, ({ timestamp, device, metrics }) => {
        const row = { Timestamp: timestamp, DeviceId: device, ...(isObject(metrics) && metrics) };
        const names = Object.keys(row);
        if (dump?.id !== names.join()) dump = { id: names.join(), onRow: begin(names) };
        const cells = Object.values(row).map(textIn);
        dump.onRow({ cells, line: ++line, mark: '.', number: (column) => numberIn(cells[column]) });
      });
    }),
};
