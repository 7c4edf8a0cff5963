import type { JoinedSeries } from '../../../shared/model/counter-series.ts';
import type { DeviceLocation, Series } from '../../../shared/model/series.ts';
import { isWork, type SpanKind } from '../../../shared/model/sink.ts';
import type { SpanTrack, TrackSpan } from '../../../shared/model/timeline.ts';
import { activityTrackId, type ActivityKind } from './activity.ts';

export type Track = { id: string; title: string } & (
  { kind: 'series'; series: Series } | { kind: 'spans' | ActivityKind; track: SpanTrack }
);
const SPAN_TITLES: Record<SpanKind, string> = {
  kernel: 'Kernels',
  copy: 'Copies',
  sync: 'Barriers',
  throttle: 'Throttling',
  alert: 'Alerts',
  host: 'Host',
};

export const sourceOf = (track: Track): Series | SpanTrack => (track.kind === 'series' ? track.series : track.track);

export function seriesTrack(series: Series): Track {
  return { kind: 'series', id: series.id, title: series.name, series };
}

export function spansTrack(track: SpanTrack): Track {
  return {
    kind: 'spans',
    id: track.id,
    title: [SPAN_TITLES[track.kind], track.lane].filter(Boolean).join(' · '),
    track,
  };
}

const ACTIVITY_TITLES: Record<ActivityKind, string> = { idle: 'Idle', queue: 'Queue depth' };

/** A process's main thread has the lowest number. A lane with none is the profiler's own. */
const threadOf = ({ kind, lane }: SpanTrack): number =>
  kind === 'host' ? Number(/\d+/.exec(lane)?.[0] ?? Number.MAX_VALUE) : 0;

/** Each rank's GPUs, with the idle time and the queue above their work, and then its host threads. */
export function traceTracks(spanTracks: SpanTrack[]): Track[] {
  const gpus = [...new Map(spanTracks.filter(isWork).map((track) => [activityTrackId(track, 'idle'), track])).values()];
  // A queue is known from the host's launches.
  const kinds: ActivityKind[] = spanTracks.some(({ kind }) => kind === 'host') ? ['idle', 'queue'] : ['idle'];
  const derived = gpus.flatMap((track) => {
    const isShared = gpus.some(
      (other) => other !== track && other.device === track.device && other.tile === track.tile,
    );
    const suffix = isShared ? ` · rank ${track.rank}` : '';
    return kinds.map((kind) => ({
      kind,
      id: activityTrackId(track, kind),
      title: ACTIVITY_TITLES[kind] + suffix,
      track,
    }));
  });
  const devices = new Set(gpus.map(({ device }) => device));
  // PyTorch repeats the program's ranges on each stream, over the work that they launched.
  const own = spanTracks
    .toSorted((a, b) => Number(a.kind === 'host') - Number(b.kind === 'host') || threadOf(a) - threadOf(b))
    .map(spansTrack)
    .map((track) =>
      devices.has(sourceOf(track).device) ? { ...track, title: track.title.replace(/^Host/, 'Ranges') } : track,
    );
  const rankOf = (track: Track): number => (sourceOf(track) as SpanTrack).rank ?? 0;
  return [...derived, ...own].sort((a, b) => rankOf(a) - rankOf(b));
}

/** Names a location after its device. Devices of one name are told apart by a number. */
export function locationNamer(known: Pick<Series, 'device' | 'deviceName'>[]): (location: DeviceLocation) => string {
  const names = new Map(known.map(({ device, deviceName }) => [device, deviceName]));
  return ({ device, tile }) => {
    const name = names.get(device) ?? device;
    const twins = [...names.keys()].filter((other) => names.get(other) === name);
    return `${name}${twins.length > 1 ? ` #${twins.indexOf(device)}` : ''}${tile === null ? '' : `, tile ${tile}`}`;
  };
}

/** Whether each word of a filter is somewhere in a track's name, group or location. */
export function matchesFilter(track: Track, locationName: string, filter: string): boolean {
  const text = `${track.title} ${track.kind === 'series' ? track.series.group : ''} ${locationName}`.toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export function trackIdFinder(joined: JoinedSeries[]): (id: string) => string {
  const trackIds = new Map(joined.flatMap(({ id, parts }) => parts.map((part) => [part.id, id])));
  return (id) => trackIds.get(id) ?? id;
}

/** The tracks that some ids name, once each and in their order. */
export function tracksNamed(tracks: Track[], ids: string[]): Track[] {
  const byId = new Map(tracks.map((track) => [track.id, track]));
  return [...new Set(ids)].flatMap((id) => byId.get(id) ?? []);
}

export function spansOn(tracks: Track[], spans: TrackSpan[]): TrackSpan[] {
  const ids = new Set(tracks.map(({ id }) => id));
  return spans.filter(({ track }) => ids.has(track));
}

export function without(ids: string[], others: string[]): string[] {
  const left = new Set(others);
  return ids.filter((id) => !left.has(id));
}
