import type { Provenance, Reading } from '../../shared/model/reading.ts';
import type { Sink } from '../../shared/model/sink.ts';
import { sensorGroups } from '../../shared/telemetry/quantities.ts';
import type { GpuProcess } from '../../shared/telemetry/state.ts';
import { throttleCauses } from '../../shared/telemetry/throttle.ts';
import { isSensorKind, whyAbsent } from './card-state.ts';
import { periodsMs, type Channel, type Row } from './channel.ts';
import { Observations, combine, competitors, unwatched, type Interference } from './interference.ts';
import { describeProcesses } from './processes.ts';
import type { Raw, RawCard, RawProcess } from './raw.ts';
import { pending, readingOf } from './reasons.ts';
import { TableWriter } from './table-writer.ts';
import { ThrottleEpisodes } from './throttle-episodes.ts';

interface Writer {
  write(rows: Row[]): void;
}

const mapReading = <From, To>(reading: Reading<From>, map: (value: From) => To): Reading<To> =>
  reading.missing ? reading : { value: map(reading.value) };

/** Where a card's rows go: to the timeline as series and spans, and into a memory of throttling and processes. */
export class CardRecord {
  readonly #sink: Sink;
  readonly #provenance: Provenance;
  readonly #throttling = new Map<number | null, Observations<string>>();
  readonly #competitors = new Observations<GpuProcess>(({ pid }) => pid);
  #writers = new Map<Channel, Writer[]>();
  #processes: Reading<GpuProcess[]> = pending;

  constructor(sink: Sink, provenance: Provenance) {
    this.#sink = sink;
    this.#provenance = provenance;
  }

  get processes(): Reading<GpuProcess[]> {
    return this.#processes;
  }

  attach(card: RawCard, channels: Channel[]): void {
    this.#writers = new Map(channels.map((channel) => [channel, this.#writersFor(card, channel)]));
  }

  write(channel: Channel, rows: Row[]): void {
    for (const writer of this.#writers.get(channel) ?? []) writer.write(rows);
  }

  /** A sample stands for the time up to it, though what it saw may have lasted until the next: so look one further back. */
  interference(card: RawCard, startNs: number, endNs: number): Interference {
    const earlierNs = startNs - periodsMs.frequency * 1e6;
    const causes = [...this.#throttling.values()].flatMap((seen) => [
      seen.between(startNs, endNs),
      { value: seen.between(earlierNs, startNs).value ?? [] },
    ]);
    const listsFrequency = card.sensors.some(({ kind }) => kind === 'frequency');
    const unknown = { missing: listsFrequency ? unwatched : whyAbsent(card, 'frequency') };
    // Processes are listed too seldom to wait for: the latest list stands for the time since.
    const listedNs = [...this.#writers.keys()].find(({ kind }) => kind === 'processes')?.latest?.endNs ?? endNs;
    return {
      throttled: causes.length > 0 ? combine(causes, String) : unknown,
      sharedWith: this.#competitors.between(Math.min(startNs, listedNs), Math.min(endNs, listedNs)),
    };
  }

  #writersFor(card: RawCard, { kind, tile, sensors, poll }: Channel): Writer[] {
    if (kind === 'processes') return [{ write: (rows) => rows.forEach((row) => this.#noteProcesses(row)) }];
    if (!isSensorKind(kind)) return [];
    const location = { device: card.uuid, tile, provenance: this.#provenance };
    const table = { ...location, deviceName: card.name, group: sensorGroups[kind], periodNs: poll.periodMs * 1e6 };
    const writers: Writer[] = [new TableWriter(this.#sink, { ...table, kind: 'telemetry' }, sensors)];
    if (kind !== 'frequency') return writers;
    const domains = sensors.map(({ name }) => name);
    const gpu = domains.indexOf('GPU');
    writers.push(new ThrottleEpisodes(this.#sink, location, domains));
    if (gpu >= 0) writers.push({ write: (rows) => rows.forEach((row) => this.#noteThrottling(tile, row, gpu)) });
    return writers;
  }

  #noteThrottling(tile: number | null, { startNs, endNs, sensors }: Row, sensor: number): void {
    const seen = this.#throttling.get(tile) ?? new Observations<string>(String);
    this.#throttling.set(tile, seen);
    seen.add(startNs, endNs, mapReading(readingOf(sensors[sensor].throttleReasons as Raw<number>), throttleCauses));
  }

  #noteProcesses({ startNs, endNs, sensors }: Row): void {
    const listed = readingOf(sensors[0].processes as Raw<RawProcess[]>, 'processes');
    this.#processes = mapReading(listed, (processes) => describeProcesses(processes, this.#processes.value ?? []));
    this.#competitors.add(startNs, endNs, mapReading(this.#processes, competitors));
  }
}
