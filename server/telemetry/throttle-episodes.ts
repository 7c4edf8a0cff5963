import { randomUUID } from 'node:crypto';
import type { Provenance } from '../../shared/model/reading.ts';
import type { DeviceLocation } from '../../shared/model/series.ts';
import type { Sink } from '../../shared/model/sink.ts';
import { throttleCauses } from '../../shared/telemetry/throttle.ts';
import { clockNs, numberOrNaN } from './batches.ts';
import type { Row } from './channel.ts';

interface Episode {
  id: string;
  startNs: number;
  endNs: number;
  /** Every reason that it has had. */
  reasons: number;
  /** For each domain that it held down, its lowest clock and what was asked for then. */
  clocks: Map<string, { lowestMHz: number; requestedMHz: number }>;
}

/** Turns a tile's throttle reasons into spans: one for as long as any cause holds any of its clocks down. */
export class ThrottleEpisodes {
  readonly #sink: Pick<Sink, 'span'>;
  readonly #track: DeviceLocation & { provenance: Provenance };
  readonly #domains: string[];
  #current?: Episode;

  /** `domains` names the sensors of each row. */
  constructor(sink: Pick<Sink, 'span'>, track: DeviceLocation & { provenance: Provenance }, domains: string[]) {
    this.#sink = sink;
    this.#track = track;
    this.#domains = domains;
  }

  write(rows: Row[]): void {
    for (const episode of new Set(rows.map((row) => this.#follow(row)))) {
      if (episode) this.#send(episode);
    }
  }

  #follow({ startNs, endNs, sensors }: Row): Episode | undefined {
    let episode = this.#current?.endNs === startNs ? this.#current : undefined;
    let throttled = false;
    for (const [position, { throttleReasons, actualFrequency, requestedFrequency }] of sensors.entries()) {
      if (typeof throttleReasons !== 'number' || throttleCauses(throttleReasons).length === 0) continue;
      throttled = true;
      episode ??= { id: randomUUID(), startNs, endNs, reasons: 0, clocks: new Map() };
      episode.endNs = endNs;
      episode.reasons |= throttleReasons;
      const domain = this.#domains[position];
      const lowestMHz = numberOrNaN(actualFrequency);
      const earlierMHz = episode.clocks.get(domain)?.lowestMHz ?? NaN;
      if (Number.isNaN(earlierMHz) || lowestMHz < earlierMHz) {
        episode.clocks.set(domain, { lowestMHz, requestedMHz: numberOrNaN(requestedFrequency) });
      }
    }
    return (this.#current = throttled ? episode : undefined);
  }

  /** Its figures are the GPU clock's, unless only another was held down, which it then names. */
  #send({ id, startNs, endNs, reasons, clocks }: Episode): void {
    const [clock] = clocks.has('GPU') ? ['GPU'] : clocks.keys();
    const known = Object.entries(clocks.get(clock)!).filter(([, mhz]) => Number.isFinite(mhz));
    this.#sink.span({
      ...this.#track,
      kind: 'throttle',
      id,
      name: throttleCauses(reasons).join(', '),
      startNs: clockNs(startNs),
      endNs: clockNs(endNs),
      details: { ...Object.fromEntries(known), ...(clock !== 'GPU' && { clock }) },
    });
  }
}
