import { randomUUID } from 'node:crypto';
import type { Provenance } from '../../shared/model/reading.ts';
import type { Place } from '../../shared/model/series.ts';
import type { Sink } from '../../shared/model/sink.ts';
import { throttleCauses } from '../../shared/telemetry/throttle.ts';
import { clockNs, numberOrNaN } from './batches.ts';
import type { Row } from './channel.ts';

interface Episode {
  id: string;
  name: string;
  startNs: number;
  endNs: number;
  lowestMHz: number;
  requestedMHz: number;
}

/** Turns the throttle reasons of one frequency domain into spans. A change of causes starts a new one. */
export class ThrottleEpisodes {
  readonly #sink: Pick<Sink, 'span'>;
  readonly #track: Place & { provenance: Provenance; lane?: string };
  readonly #sensor: number;
  #current?: Episode;

  /** `sensor` is the domain's place in each row. */
  constructor(sink: Pick<Sink, 'span'>, track: Place & { provenance: Provenance; lane?: string }, sensor: number) {
    this.#sink = sink;
    this.#track = track;
    this.#sensor = sensor;
  }

  write(rows: Row[]): void {
    for (const episode of new Set(rows.map((row) => this.#follow(row)))) {
      if (episode) this.#send(episode);
    }
  }

  #follow({ startNs, endNs, sensors }: Row): Episode | undefined {
    const { throttleReasons, actualFrequency, requestedFrequency } = sensors[this.#sensor];
    const name = typeof throttleReasons === 'number' ? throttleCauses(throttleReasons).join(', ') : '';
    if (!name) return undefined;
    if (this.#current?.name !== name || this.#current.endNs !== startNs) {
      this.#current = { id: randomUUID(), name, startNs, endNs, lowestMHz: Infinity, requestedMHz: NaN };
    }
    const episode = this.#current;
    episode.endNs = endNs;
    if (numberOrNaN(actualFrequency) < episode.lowestMHz) {
      episode.lowestMHz = numberOrNaN(actualFrequency);
      episode.requestedMHz = numberOrNaN(requestedFrequency);
    }
    return episode;
  }

  #send({ id, name, startNs, endNs, ...clocks }: Episode): void {
    const details = Object.fromEntries(Object.entries(clocks).filter(([, mhz]) => Number.isFinite(mhz)));
    this.#sink.span({
      ...this.#track,
      kind: 'throttle',
      id,
      name,
      startNs: clockNs(startNs),
      endNs: clockNs(endNs),
      details,
    });
  }
}
