import { remember } from '../../shared/base/remember.ts';
import { spanRoles, type SinkMessage, type Span, type SpanType } from '../../shared/model/sink.ts';
import { SpanBatcher, fillDetails } from '../../shared/model/span-batch.ts';
import type { SpanTrack, TimeRange, TrackSpan } from '../../shared/model/timeline.ts';
import { detailsPattern, readDescription } from './descriptions.ts';
import { SpanField, forEachTouching, type SpanBlock } from './span-block.ts';

/** Spans of one kind and name: how many they are, how long they last, and the range that holds them. */
export interface SpanTotal extends TimeRange, Pick<Span, 'kind' | 'name'> {
  count: number;
  totalNs: number;
  minNs: number;
  maxNs: number;
}

/** A block with its tracks, names and details spelt out, as far as they are asked for. */
export class SpeltBlock {
  readonly #block: SpanBlock;
  readonly #tracks: Map<number, SpanTrack>;
  readonly #nameOf: (id: number) => string | undefined;
  readonly #names = new Map<number, string | undefined>();
  readonly #patterns: SpanType['details'][] = [];
  #firstNumbers?: Uint32Array;

  constructor(block: SpanBlock, tracks: Map<number, SpanTrack>, nameOf: (id: number) => string | undefined) {
    this.#block = block;
    this.#tracks = tracks;
    this.#nameOf = nameOf;
  }

  track(type: number): SpanTrack | undefined {
    return this.#tracks.get(this.#block.types[type].track);
  }

  /** Without its details. Undefined if its track or its name is not known. */
  type(type: number): SpanType | undefined {
    const { name: id, role } = this.#block.types[type];
    const [track, name] = [this.track(type), remember(this.#names, id, this.#nameOf)];
    if (!track || name === undefined) return undefined;
    const { device, tile, kind, lane, provenance, deviceName, rank } = track;
    const spelt: SpanType = { device, tile, kind, provenance, name };
    if (lane !== '') spelt.lane = lane;
    if (deviceName !== undefined) spelt.deviceName = deviceName;
    if (rank !== undefined) spelt.rank = rank;
    if (role > 0) spelt.role = spanRoles[role - 1];
    return spelt;
  }

  pattern(type: number): SpanType['details'] {
    const json = this.#block.details(type);
    return json === '' ? undefined : (this.#patterns[type] ??= readDescription(detailsPattern, json));
  }

  /** The record at a place. A crowd has nothing that belongs to only one of its spans. */
  span(at: number, count = 1, endNs = this.#block.records[at + SpanField.endNs]): TrackSpan | undefined {
    const { records, keys } = this.#block;
    const type = records[at + SpanField.type];
    const span = this.type(type) as TrackSpan | undefined;
    if (!span) return undefined;
    span.track = this.track(type)!.id;
    span.startNs = records[at + SpanField.startNs];
    span.endNs = endNs;
    span.count = count;
    if (count > 1) return span;
    const [id, pattern] = [keys?.[at / SpanField.size], this.pattern(type)];
    if (typeof id === 'string') span.id = id;
    if (records[at + SpanField.correlation] > 0) span.correlation = records[at + SpanField.correlation];
    if (pattern) span.details = fillDetails(pattern, this.#block.numbers, this.#firstNumber(at));
    return span;
  }

  /** The spans that touch a range, with the axis as the clock. */
  messages(range: TimeRange): SinkMessage[] {
    const { records, keys } = this.#block;
    const messages: SinkMessage[] = [];
    // Spans with ids go one by one.
    const batcher = keys ? undefined : new SpanBatcher(0n, (value) => messages.push({ method: 'spans', value }));
    const types: (SpanType | undefined)[] = [];
    forEachTouching(this.#block, range, (at) => {
      const type = (types[records[at + SpanField.type]] ??= this.#detailedType(records[at + SpanField.type]));
      if (!type) return;
      const [startNs, endNs] = [records[at + SpanField.startNs], records[at + SpanField.endNs]];
      const correlation = records[at + SpanField.correlation];
      if (batcher) return batcher.add(type, startNs, endNs, correlation, this.#block.numbers, this.#firstNumber(at));
      const { track, count, ...span } = this.span(at)!;
      const value: Span = { ...span, startNs: BigInt(Math.round(startNs)), endNs: BigInt(Math.round(endNs)) };
      messages.push({ method: 'span', value });
    });
    batcher?.flush();
    return messages;
  }

  totals(range: TimeRange): SpanTotal[] {
    const { records } = this.#block;
    const totals = new Map<number, Omit<SpanTotal, 'kind' | 'name'>>();
    forEachTouching(this.#block, range, (at) => {
      const [startNs, endNs] = [records[at + SpanField.startNs], records[at + SpanField.endNs]];
      const ns = endNs - startNs;
      const total = totals.get(records[at + SpanField.type]);
      if (!total)
        return void totals.set(records[at + SpanField.type], {
          count: 1,
          totalNs: ns,
          minNs: ns,
          maxNs: ns,
          startNs,
          endNs,
        });
      total.count++;
      total.totalNs += ns;
      total.minNs = Math.min(total.minNs, ns);
      total.maxNs = Math.max(total.maxNs, ns);
      total.startNs = Math.min(total.startNs, startNs);
      total.endNs = Math.max(total.endNs, endNs);
    });
    return [...totals].flatMap(([position, total]) => {
      const type = this.type(position);
      return type ? { ...total, kind: type.kind, name: type.name } : [];
    });
  }

  #detailedType(position: number): SpanType | undefined {
    const [type, details] = [this.type(position), this.pattern(position)];
    return type && details ? { ...type, details } : type;
  }

  #firstNumber(at: number): number {
    if (!this.#firstNumbers) {
      const { length, records, types } = this.#block;
      const firsts = (this.#firstNumbers = new Uint32Array(length + 1));
      for (let span = 0; span < length; span++)
        firsts[span + 1] = firsts[span] + types[records[span * SpanField.size + SpanField.type]].numbers;
    }
    return this.#firstNumbers[at / SpanField.size];
  }
}
