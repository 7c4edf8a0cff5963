import { devicePixelRatio } from 'svelte/reactivity/window';
import type { Series } from '../../../shared/model/series.ts';
import { isWork, type Gap } from '../../../shared/model/sink.ts';
import type { Flow, TimeRange, TrackSpan } from '../../../shared/model/timeline.ts';
import { LIVE } from '../../../shared/protocol/messages.ts';
import { nameMatcher } from '../../../shared/trace/search.ts';
import { clamp } from '../../../shared/base/numbers.ts';
import { remember } from '../../../shared/base/remember.ts';
import { lengthOf, shifted, valueAt, type Interval } from '../../ui/canvas/interval.ts';
import { numberedMarks, type Mark } from '../../ui/canvas/marks.ts';
import { fit, show } from '../../ui/canvas/viewport.ts';
import { urlState } from '../../core/router.svelte.ts';
import type { Activity, Idle } from './activity.ts';
import { chartsOf } from './charts.ts';
import { elapsedClock, wallClock } from './clock.ts';
import { adjacent, intervalOf, timeRangeOf } from './hit.ts';
import { gapApplies, plotOf, type Plot } from './plot.ts';
import { laneCounts, layOut, rowsBetween, stackSpans, underHeadings, type Row } from './rows.ts';
import type { Scene } from './scene.ts';
import { settingFields } from './settings.ts';
import { Subscription } from './subscription.svelte.ts';
import type { Track } from './track.ts';
import { TrackChoice, type TrackInputs } from './track-choice.svelte.ts';
import { TimelineViewport } from './viewport.svelte.ts';

export type Note = TimeRange & { text: string };
export type TimelineEvent = TrackSpan | Gap<number> | Note | Idle;

export interface TimelineInputs extends Pick<TrackInputs, 'defaultSeries' | 'showsSpans'> {
  source: string;
  defaultWindowNs: () => number;
  notes: () => Note[];
}

/** Series are fetched for whole screenfuls around the one in view, so that scrolling seldom asks for more. */
const FETCH_STEP_PX = 400;
const OVERVIEW_PIXELS = 1024;
/** A span that is gone to fills at least this much of the view, and at most this much. */
const FILL = { least: 0.05, most: 0.9 };

/** The state of one timeline, which its components share. Create it in a component. */
export class TimelineModel {
  readonly settings = urlState(settingFields);
  readonly source: string;
  readonly live: boolean;
  readonly viewport: TimelineViewport;
  readonly tracks: TrackChoice;
  readonly data: Subscription;
  readonly overview: Subscription;
  readonly #notes: () => Note[];

  /** The plot's width, and the scrolling pane's height and position, in CSS pixels. */
  width = $state(1000);
  paneHeight = $state(400);
  scrollTop = $state(0);
  #picked = $state.raw<TimelineEvent>();
  /** A trace's tools fill these two. The flows are those of the picked span. */
  activity = $state.raw<Map<string, Activity>>();
  flows = $state.raw<Flow[]>([]);

  readonly isTrace = $derived.by(
    () => this.data.index?.spanTracks.some((track) => isWork(track) || track.kind === 'host') ?? false,
  );
  readonly #hasTraceInView = $derived.by(() =>
    this.data.annotations.spans.some((span) => isWork(span) || span.kind === 'host'),
  );
  readonly #isFound = $derived.by(() => {
    if (!this.settings.find.trim()) return undefined;
    const matches = nameMatcher(this.settings.find);
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- a cache that drawing fills, which must not redraw
    const known = new Map<string, boolean>();
    return (name: string): boolean => remember(known, name, () => matches(name));
  });

  readonly #spans = $derived.by(() => stackSpans(this.data.annotations.spans));
  /** As text, so that new spans lay the rows out again only when they need another lane. */
  readonly #lanes = $derived(JSON.stringify(laneCounts(this.#spans)));
  readonly #lanesOf = $derived.by(() => {
    const lanes = JSON.parse(this.#lanes) as Record<string, number | undefined>;
    return (track: string): number => lanes[track] ?? 1;
  });
  /** The live history keeps the threads of every program that was traced, long after it has ended. */
  readonly #isDormant = $derived.by(() => {
    const [lanes, hasTrace] = [JSON.parse(this.#lanes) as Record<string, number>, this.#hasTraceInView];
    return (track: Track): boolean =>
      track.kind === 'spans' ? track.track.kind === 'host' && !(track.id in lanes) : !hasTrace;
  });
  readonly pinnedRows: Row[] = $derived.by(() =>
    layOut(underHeadings(this.tracks.pinned, this.tracks.nameOf), this.#lanesOf, 0),
  );
  readonly rows: Row[] = $derived.by(() =>
    layOut(underHeadings(this.tracks.unpinned, this.tracks.nameOf), this.#lanesOf, this.paneHeight),
  );

  readonly #fetchTop = $derived(Math.floor(this.scrollTop / FETCH_STEP_PX) * FETCH_STEP_PX);
  /** The series on the screen or near it. */
  readonly nearby: Series[] = $derived.by(() => {
    const rows = rowsBetween(
      this.rows,
      this.#fetchTop - FETCH_STEP_PX / 2,
      this.#fetchTop + this.paneHeight + 1.5 * FETCH_STEP_PX,
    );
    return [...this.pinnedRows, ...rows].flatMap((row) => (row.kind === 'series' ? row.series : []));
  });

  /** The minimap shows the series that reaches furthest back, which on live data is telemetry. */
  readonly overviewSeries = $derived.by(
    () => this.tracks.series.find(({ kind }) => this.live && kind === 'telemetry') ?? this.tracks.series.at(0),
  );

  readonly clock = $derived.by(() => {
    const { wallOriginMs = null, startNs = 0 } = this.data.index ?? {};
    if (wallOriginMs !== null && this.showsWallTime) return wallClock(wallOriginMs);
    // A recording's notes, links, exports and --from all count from its own zero, even if some data comes before it.
    return elapsedClock(this.live ? startNs : 0);
  });

  readonly marks: Mark[] = $derived.by(() => [
    ...numberedMarks(this.settings.marks),
    ...this.#notes().map((note) => ({ ...intervalOf(note), text: note.text })),
  ]);

  readonly scene: Scene = $derived.by(() => {
    const { range, bounds } = this.viewport;
    const { spans, gaps } = this.data.annotations;
    const { scale, shared } = this.settings;
    const plotted = this.nearby.flatMap((series) => {
      const plot = this.plot(series, this.data, range);
      return plot
        ? { series, plot, whole: scale === 'whole' ? this.plot(series, this.overview, bounds) : undefined }
        : [];
    });
    const throttles = spans.filter(({ kind }) => kind === 'throttle');
    return {
      range,
      ticks: this.clock.ticks(range, this.width),
      charts: chartsOf(plotted, scale, shared),
      received: plotted.map(({ series }) => series.id),
      spans: this.#spans,
      activity: this.activity,
      isFound: this.#isFound,
      throttles,
      gaps,
    };
  });

  constructor({ source, defaultSeries, showsSpans, defaultWindowNs, notes }: TimelineInputs) {
    const { settings } = this;
    const pixels = (): number => Math.max(1, Math.round(this.width * (devicePixelRatio.current ?? 1)));
    this.source = source;
    this.live = source === LIVE;
    this.#notes = notes;
    this.tracks = new TrackChoice({
      settings,
      defaultSeries,
      showsSpans,
      isDormant: (track) => this.live && this.#isDormant(track),
      index: () => this.data.index,
    });
    this.viewport = new TimelineViewport({
      settings,
      live: this.live,
      defaultWindowNs,
      width: pixels,
      extent: () => this.data.extent,
    });
    this.data = new Subscription(source, () => ({
      series: this.nearby,
      range: this.viewport.range,
      pixels: pixels(),
      follow: this.viewport.following,
      zooming: this.viewport.zooming,
    }));
    this.overview = new Subscription(source, () => ({
      series: this.tracks.series.filter(
        (series) => series === this.overviewSeries || (settings.scale === 'whole' && this.nearby.includes(series)),
      ),
      range: this.viewport.bounds,
      pixels: OVERVIEW_PIXELS,
      follow: this.live,
    }));
  }

  get showsWallTime(): boolean {
    return (this.settings.clock ?? (this.live ? 'wall' : 'elapsed')) === 'wall';
  }

  /** The time that one CSS pixel covers. */
  get pixelNs(): number {
    return lengthOf(this.viewport.range) / this.width;
  }

  /** The event that was clicked or stepped to, for as long as the selection is its own. A link holds only its times. */
  readonly picked: TimelineEvent | undefined = $derived.by(() => {
    const { selection } = this.viewport;
    if (!selection) return undefined;
    const isSelected = ({ startNs, endNs }: TimeRange): boolean =>
      Math.abs(selection.start - startNs) + Math.abs(selection.end - endNs) <= 2;
    if (this.#picked && isSelected(this.#picked)) return this.#picked;
    const idle = [...(this.activity?.values() ?? [])].flatMap((activity) => activity.idle);
    return (
      idle.find(isSelected) ?? this.data.annotations.spans.findLast((span) => span.count === 1 && isSelected(span))
    );
  });

  plot(series: Series, from: Pick<Subscription, 'caches' | 'annotations'>, range: Interval): Plot | undefined {
    const cache = from.caches[series.id];
    return cache && plotOf(series, this.tracks.modeOf(series), cache, range, from.annotations.gaps);
  }

  pick(event: TimelineEvent | undefined): void {
    this.#picked = event;
    this.viewport.selection = event ? intervalOf(event) : null;
  }

  reveal(range: TimeRange, event?: TimelineEvent): void {
    fit(this.viewport, intervalOf(range));
    this.viewport.selection = intervalOf(range);
    this.#picked = event;
  }

  /** Picks a span, and moves and zooms no more than it takes to see it. */
  goTo(span: TrackSpan): void {
    const { range } = this.viewport;
    const spanNs = Math.max(1, span.endNs - span.startNs);
    const length = clamp(lengthOf(range), spanNs / FILL.most, spanNs / FILL.least);
    const start = span.startNs + (spanNs - length) / 2;
    // Picking comes first, since it stops a live view from following the present.
    this.pick(span);
    if (length < lengthOf(range) || span.startNs < range.start || span.endNs > range.end)
      show(this.viewport, { start, end: start + length });
  }

  /** The spans and gaps of shown tracks, and the marks, that a subscription knows of. */
  eventsOf({ annotations }: Subscription): TimelineEvent[] {
    const marks = this.marks.map((mark) => ({ ...timeRangeOf(mark), text: mark.text }));
    const gaps = annotations.gaps.filter(
      (gap) => gap.device === null || this.tracks.series.some((series) => gapApplies(gap, series)),
    );
    return [...this.tracks.shownOf(annotations.spans), ...gaps, ...marks];
  }

  /** Selects the next or the previous event, and brings it into view. */
  step(direction: 1 | -1): void {
    const { range, selection } = this.viewport;
    const from = selection?.start ?? (direction === 1 ? range.start - 1 : range.end);
    const event =
      adjacent(this.eventsOf(this.data), from, direction) ?? adjacent(this.eventsOf(this.overview), from, direction);
    if (!event) return;
    if (event.startNs < range.start || event.startNs > range.end)
      show(this.viewport, shifted(range, event.startNs - valueAt(range, 0.5)));
    this.pick(event);
  }
}
