import { remember } from '../base/remember.ts';
import type { Span } from './sink.ts';

type TrackKey = Pick<Span, 'device' | 'tile' | 'kind' | 'lane'>;

/** A value for each span track. It is asked once for every span, where making a track's id would cost more than the rest. */
export class ByTrack<Value> {
  readonly #devices = new Map<string, Map<string, (Pick<Span, 'tile' | 'kind'> & { value: Value })[]>>();

  remember({ device, tile, kind, lane = '' }: TrackKey, make: () => Value): Value {
    const lanes = remember(this.#devices, device, () => new Map<string, never>());
    const tracks = remember(lanes, lane, () => []);
    let track = tracks.find((other) => other.tile === tile && other.kind === kind);
    if (!track) tracks.push((track = { tile, kind, value: make() }));
    return track.value;
  }
}
