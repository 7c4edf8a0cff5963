// Some thousand spans in columns: being filled, or as `span_blocks` has them.
import { withRoom } from '../../shared/model/span-batch.ts';
import type { SpanBatch } from '../../shared/model/span.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { damaged } from '../system/damaged-file.ts';
import { CODEC, pack, unpack } from './codec.ts';

/** A span, or a crowd of them under the type of one. It is packed with its length in place of its end. */
export const SpanField = { type: 0, count: 1, startNs: 2, endNs: 3, correlation: 4, size: 5 } as const;
export const RECORD_BYTES = 8 * SpanField.size;
export const SPANS_PER_BLOCK = 4096;

/** What spans have in common. Its track and name are ids in their tables. */
export interface StoredType {
  track: number;
  name: number;
  /** One more than a position in `spanRoles`, or 0. */
  role: number;
  /** How many each of its spans has. */
  numbers: number;
}
export interface DetailedType extends StoredType {
  details: string;
  /** Its position among the types of the block that it was last added to, which spares looking it up. */
  position: number;
}
const TYPE_BYTES = 16;

/** A batch on a timeline's axis. Its length is that of `type`. */
export interface PlacedSpans extends Omit<SpanBatch, 'baseNs' | 'types'> {
  types: DetailedType[];
  /** Where each span's numbers start, and then where the last one's end. */
  firstNumber: Int32Array;
}

export interface SpanBlock {
  readonly length: number;
  readonly records: Float64Array;
  readonly types: StoredType[];
  /** Span after span, the values of the nulls in its type's details. */
  readonly numbers: Float64Array;
  /** The ids of spans that have one. */
  readonly keys?: (string | null)[];
  /** JSON, or empty. */
  details(type: number): string;
}

const MAX_PART_BYTES = 2 ** 27;
const FIRST_NUMBERS = 512;
const FULL = { numbers: 2 ** 16, characters: 2 ** 20 };

/** Processes count their correlations in the low bits, so those of spans that are near in time are near too. */
export const linkOf = (correlation: number): number => correlation & 0x7fffffff;

/** A row of `span_blocks`, less its id and scale. */
export interface BlockRow extends TimeRange {
  leastLink: number | null;
  mostLink: number | null;
  length: number;
  typeCount: number;
  numberCount: number;
  detailBytes: number;
  names: string;
  codec: string;
  records: unknown;
  types: unknown;
  numbers: unknown;
  details: unknown;
}

const packed = (values: ArrayBufferView, recordBytes: number): Buffer =>
  Buffer.from(pack(values, values.byteLength / recordBytes, recordBytes));

let scratch = new Float64Array();

/** Copies records with lengths in place of their ends, and gives the range of their links. */
function toStored(records: Float64Array, stored: Float64Array): { least: number; most: number } {
  let least = 2 ** 31 - 1;
  let most = -1;
  stored.set(records);
  for (let at = 0; at < stored.length; at += SpanField.size) {
    stored[at + SpanField.endNs] -= stored[at + SpanField.startNs];
    if (stored[at + SpanField.correlation] === 0) continue;
    least = Math.min(least, linkOf(stored[at + SpanField.correlation]));
    most = Math.max(most, linkOf(stored[at + SpanField.correlation]));
  }
  return { least, most };
}

function fromStored(records: Float64Array, types: number): Float64Array {
  for (let at = 0; at < records.length; at += SpanField.size) {
    const type = records[at + SpanField.type];
    if (type >>> 0 !== type || type >= types) throw damaged('a span has a type that its block lacks');
    records[at + SpanField.endNs] += records[at + SpanField.startNs];
  }
  return records;
}

function fieldsOf(types: StoredType[]): Int32Array {
  const fields = new Int32Array((types.length * TYPE_BYTES) / 4);
  let at = 0;
  for (const { track, name, role, numbers } of types) {
    fields[at++] = track;
    fields[at++] = name;
    fields[at++] = role;
    fields[at++] = numbers;
  }
  return fields;
}

export class OpenBlock implements SpanBlock, TimeRange {
  length = 0;
  startNs = Infinity;
  endNs = -Infinity;
  readonly records: Float64Array;
  readonly types: DetailedType[] = [];
  /** It has room for more than it holds, unless it holds none. */
  numbers = new Float64Array();
  readonly #positions = new Map<DetailedType, number>();
  #characters = 0;
  #usedNumbers = 0;

  constructor(capacity: number) {
    this.records = new Float64Array(capacity * SpanField.size);
  }

  get nextPlace(): number {
    return this.length * SpanField.size;
  }

  get isFull(): boolean {
    return (
      this.nextPlace === this.records.length || this.#usedNumbers > FULL.numbers || this.#characters > FULL.characters
    );
  }

  details(type: number): string {
    return this.types[type].details;
  }

  /** Adds spans from `first` up to `end`, or until it is full. Gives the position of the next. */
  addFrom(spans: PlacedSpans, first: number, end = spans.type.length): number {
    const next = this.#addRecords(
      spans,
      first,
      Math.min(end, first + this.records.length / SpanField.size - this.length),
    );
    this.#addNumbers(spans.numbers, spans.firstNumber[first], spans.firstNumber[next]);
    return next;
  }

  /** Counts more spans in the record at a place. */
  join(at: number, count: number, startNs: number, endNs: number): void {
    const { records } = this;
    records[at + SpanField.count] += count;
    if (startNs < records[at + SpanField.startNs]) records[at + SpanField.startNs] = startNs;
    if (endNs > records[at + SpanField.endNs]) records[at + SpanField.endNs] = endNs;
    this.#cover(startNs, endNs);
  }

  /** Without the records that are added later. */
  asOfNow(): SpanBlock {
    const { length, records, types, numbers } = this;
    return { length, records, types: [...types], numbers, details: (type) => this.details(type) };
  }

  toRow(): BlockRow {
    const { length, startNs, endNs, types } = this;
    if (scratch.length < this.records.length) scratch = new Float64Array(this.records.length);
    const records = scratch.subarray(0, this.nextPlace);
    const { least, most } = toStored(this.records.subarray(0, this.nextPlace), records);
    const details = Buffer.from(types.map((type) => type.details).join('\n'));
    return {
      ...{ startNs, endNs, leastLink: least <= most ? least : null, mostLink: least <= most ? most : null },
      ...{ length, typeCount: types.length, numberCount: this.#usedNumbers, detailBytes: details.length },
      names: JSON.stringify([...new Set(types.map(({ name }) => name))]),
      codec: CODEC,
      records: packed(records, RECORD_BYTES),
      types: packed(fieldsOf(types), TYPE_BYTES),
      numbers: packed(this.numbers.subarray(0, this.#usedNumbers), 8),
      details: packed(details, 1),
    };
  }

  #positionOf(type: DetailedType): number {
    let position = this.#positions.get(type);
    if (position === undefined) {
      this.#positions.set(type, (position = this.types.push(type) - 1));
      this.#characters += type.details.length;
    }
    return position;
  }

  #addRecords(
    { types, type, startNs, endNs, correlation, firstNumber }: PlacedSpans,
    first: number,
    end: number,
  ): number {
    const { records, types: own } = this;
    const lastNumber = firstNumber[first] + FULL.numbers - this.#usedNumbers;
    let span = first;
    for (; span < end && firstNumber[span] <= lastNumber && this.#characters <= FULL.characters; span++) {
      const detailed = types[type[span]];
      if (detailed.position >= own.length || own[detailed.position] !== detailed)
        detailed.position = this.#positionOf(detailed);
      const at = this.length++ * SpanField.size;
      records[at + SpanField.type] = detailed.position;
      records[at + SpanField.count] = 1;
      records[at + SpanField.startNs] = startNs[span];
      records[at + SpanField.endNs] = endNs[span];
      records[at + SpanField.correlation] = correlation[span];
      this.#cover(startNs[span], endNs[span]);
    }
    return span;
  }

  #addNumbers(numbers: Float64Array, from: number, to: number): void {
    const used = this.#usedNumbers;
    this.#usedNumbers += to - from;
    if (this.#usedNumbers > this.numbers.length) this.numbers = withRoom(this.numbers, to - from + FIRST_NUMBERS);
    const own = this.numbers;
    for (let number = 0; number < to - from; number++) own[used + number] = numbers[from + number];
  }

  #cover(startNs: number, endNs: number): void {
    if (startNs < this.startNs) this.startNs = startNs;
    if (endNs > this.endNs) this.endNs = endNs;
  }
}

/** Each part is unpacked when it is first needed. */
export class PackedBlock implements SpanBlock {
  readonly length: number;
  readonly #row: BlockRow;
  readonly #room?: ArrayBuffer;
  #records?: Float64Array;
  #types?: StoredType[];
  #numbers?: Float64Array;
  #details?: string[];

  /** Its records go into `room` if they fit. */
  constructor(row: BlockRow, room?: ArrayBuffer) {
    this.#row = row;
    this.#room = room && row.length * RECORD_BYTES <= room.byteLength ? room : undefined;
    this.length = row.length;
  }

  get records(): Float64Array {
    if (this.#records) return this.#records;
    const unpacked = this.#unpack(this.#row.records, this.length, RECORD_BYTES, this.#room);
    const records = new Float64Array(unpacked, 0, this.length * SpanField.size);
    return (this.#records = fromStored(records, this.types.length));
  }

  get types(): StoredType[] {
    if (this.#types) return this.#types;
    const fields = new Int32Array(this.#unpack(this.#row.types, this.#row.typeCount, TYPE_BYTES));
    const types: StoredType[] = [];
    for (let at = 0; at < fields.length;)
      types.push({ track: fields[at++], name: fields[at++], role: fields[at++], numbers: fields[at++] });
    return (this.#types = types);
  }

  get numbers(): Float64Array {
    return (this.#numbers ??= new Float64Array(this.#unpack(this.#row.numbers, this.#row.numberCount, 8)));
  }

  details(type: number): string {
    this.#details ??= Buffer.from(this.#unpack(this.#row.details, this.#row.detailBytes, 1))
      .toString()
      .split('\n');
    return this.#details[type] ?? '';
  }

  #unpack(data: unknown, records: number, recordBytes: number, room?: ArrayBuffer): ArrayBuffer {
    if (!(records >= 0 && records * recordBytes <= MAX_PART_BYTES))
      throw damaged('a block of spans has an impossible size');
    return unpack(this.#row.codec, data, records, recordBytes, room);
  }
}

/** An open block has room for more. */
export const recordsOf = ({ records, length }: SpanBlock): Float64Array => records.subarray(0, length * SpanField.size);

/** Visits the places of a block's records that touch a range. */
export function forEachTouching(block: SpanBlock, { startNs, endNs }: TimeRange, visit: (at: number) => void): void {
  const { records } = block;
  for (let at = 0, end = block.length * SpanField.size; at < end; at += SpanField.size) {
    if (records[at + SpanField.endNs] >= startNs && records[at + SpanField.startNs] <= endNs) visit(at);
  }
}
