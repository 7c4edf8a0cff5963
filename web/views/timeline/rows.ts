import type { Provenance } from '../../../shared/model/reading.ts';
import type { DeviceLocation } from '../../../shared/model/series.ts';
import type { TrackSpan } from '../../../shared/model/timeline.ts';
import { clamp, sumOf } from '../../../shared/base/numbers.ts';
import { sourceOf, type Track } from './track.ts';

export interface Heading {
  kind: 'heading';
  id: string;
  title: string;
  provenances: Provenance[];
}
/** In CSS pixels from the top of its pane. */
export type Row = (Track | Heading) & { top: number; height: number };

export const SPAN_LANE_PX = 18;
export const SPAN_MARGIN_PX = 3;
export const HEADING_PX = 26;
const QUEUE_PX = 32;
const SERIES_PX = { least: 44, most: 120 };
/** For work that merely overlaps. Host calls nest, and get a lane for each level. */
const MAX_LANES = 8;

/** Tracks under a heading for each location: a card before its tiles, and spans before series. */
export function underHeadings(tracks: Track[], nameOf: (location: DeviceLocation) => string): (Track | Heading)[] {
  const devices = [...new Set(tracks.map((track) => sourceOf(track).device))];
  const locations = new Map<string, Track[]>();
  const order = (a: DeviceLocation, b: DeviceLocation): number =>
    devices.indexOf(a.device) - devices.indexOf(b.device) || (a.tile ?? -1) - (b.tile ?? -1);
  for (const track of tracks.toSorted(
    (a, b) => order(sourceOf(a), sourceOf(b)) || Number(a.kind === 'series') - Number(b.kind === 'series'),
  )) {
    const id = `heading ${sourceOf(track).device} ${sourceOf(track).tile}`;
    if (!locations.get(id)?.push(track)) locations.set(id, [track]);
  }
  return [...locations].flatMap(([id, members]) => {
    const provenances = [...new Set(members.map((track) => sourceOf(track).provenance))];
    return [{ kind: 'heading' as const, id, title: nameOf(sourceOf(members[0])), provenances }, ...members];
  });
}

export type StackedSpan = TrackSpan & { depth: number };

/** The spans of each track, with those that overlap in lanes below each other. */
export function stackSpans(spans: TrackSpan[]): Map<string, StackedSpan[]> {
  const tracks = new Map<string, { laneEnds: number[]; stacked: StackedSpan[] }>();
  for (const span of spans.toSorted((a, b) => a.startNs - b.startNs || b.endNs - a.endNs)) {
    if (!tracks.has(span.track)) tracks.set(span.track, { laneEnds: [], stacked: [] });
    const { laneEnds, stacked } = tracks.get(span.track)!;
    const isHost = span.kind === 'host';
    // Merged calls may reach out of their callers, and are no callers themselves.
    const endNs = isHost && span.count > 1 ? span.startNs : span.endNs;
    const caller = isHost ? laneEnds.findLastIndex((end) => end >= endNs && end > span.startNs) : -1;
    const free = laneEnds.findIndex((end, lane) => lane > caller && end <= span.startNs);
    const depth = free >= 0 ? free : Math.min(laneEnds.length, isHost ? Infinity : MAX_LANES - 1);
    laneEnds[depth] = Math.max(endNs, laneEnds[depth] ?? -Infinity);
    stacked.push({ ...span, depth });
  }
  return new Map([...tracks].map(([track, { stacked }]) => [track, stacked]));
}

/** Stacks rows, with series as tall as `room` allows. */
export function layOut(items: (Track | Heading)[], lanesOf: (track: string) => number, room: number): Row[] {
  const fixedHeight = ({ kind, id }: Track | Heading): number =>
    ({ heading: HEADING_PX, queue: QUEUE_PX, series: 0 })[kind as string] ??
    lanesOf(id) * SPAN_LANE_PX + 2 * SPAN_MARGIN_PX + 1;
  const spare = room - sumOf(items, fixedHeight);
  const seriesCount = items.filter(({ kind }) => kind === 'series').length;
  const seriesHeight = clamp(Math.floor(spare / Math.max(1, seriesCount)), SERIES_PX.least, SERIES_PX.most);
  return restack(items.map((item) => ({ ...item, height: fixedHeight(item) || seriesHeight })));
}

export function heightOf(rows: Row[]): number {
  const last = rows.at(-1);
  return last ? last.top + last.height : 0;
}

export function rowsBetween(rows: Row[], top: number, bottom: number): Row[] {
  return rows.filter((row) => row.top + row.height > top && row.top < bottom);
}

/** The rows that a pane shows, from the heading that the first of them is under. */
export function rowsInView(rows: Row[], scrollTop: number, height: number): Row[] {
  const shown = rowsBetween(rows, scrollTop, scrollTop + height);
  const heading = rows.findLast((row) => row.kind === 'heading' && row.top <= scrollTop);
  return heading && heading !== shown[0] ? [heading, ...shown] : shown;
}

/** Puts each row right below the one before. */
export function restack<Item extends { height: number }>(items: Item[]): (Item & { top: number })[] {
  let bottom = 0;
  return items.map((item) => ({ ...item, top: (bottom += item.height) - item.height }));
}

/** How many lanes each track's spans take. */
export function laneCounts(tracks: Map<string, StackedSpan[]>): Record<string, number> {
  const lanesOf = (spans: StackedSpan[]): number => 1 + spans.reduce((most, { depth }) => Math.max(most, depth), 0);
  return Object.fromEntries([...tracks].map(([track, spans]) => [track, lanesOf(spans)]));
}
