import { socketLimits } from '../../../shared/base/limits.ts';
import type { Series } from '../../../shared/model/series.ts';
import type { SpanTrack, TimelineIndex, TrackSpan } from '../../../shared/model/timeline.ts';
import { devices } from '../../core/state.ts';
import { defaultMode, type Mode } from './plot.ts';
import {
  matchesFilter,
  locationNamer,
  seriesTrack,
  sourceOf,
  spansOn,
  spansTrack,
  tracksNamed,
  without,
  type Track,
} from './track.ts';
import type { Settings } from './settings.ts';

const MAX_TRACKS = socketLimits.seriesPerView;

export interface TrackInputs {
  settings: Settings;
  index: () => TimelineIndex | undefined;
  /** The page's own choice of series, in its order, and of span tracks. */
  defaultSeries: (index: TimelineIndex) => string[];
  showsSpans: (track: SpanTrack) => boolean;
}

/** Which tracks a timeline shows: its page's choice, as the user has changed, pinned and filtered it. */
export class TrackChoice {
  readonly #inputs: TrackInputs;

  readonly all: Track[] = $derived.by(() => {
    const { series = [], spanTracks = [] } = this.#inputs.index() ?? {};
    return [...spanTracks.map(spansTrack), ...series.map(seriesTrack)];
  });

  readonly nameOf = $derived.by(() => {
    const present = devices().map(({ uuid, name }) => ({ device: uuid, deviceName: name }));
    const isUsed = (device: string): boolean => this.all.some((track) => sourceOf(track).device === device);
    return locationNamer([...present.filter(({ device }) => isUsed(device)), ...(this.#inputs.index()?.series ?? [])]);
  });

  readonly #defaults: string[] = $derived.by(() => {
    const index = this.#inputs.index();
    if (!index) return [];
    const spanIds = index.spanTracks.filter(this.#inputs.showsSpans).map(({ id }) => id);
    return [...this.#inputs.defaultSeries(index), ...spanIds];
  });

  /** Before filtering. */
  readonly chosen: Track[] = $derived.by(() => {
    const { pinned, tracks, hidden } = this.#inputs.settings;
    return tracksNamed(this.all, [...pinned, ...without(this.#defaults, hidden), ...tracks]);
  });

  readonly pinned = $derived(this.chosen.filter(({ id }) => this.isPinned(id)));

  readonly #matching = $derived.by(() => {
    const { filter } = this.#inputs.settings;
    return this.chosen.filter(
      (track) => !this.isPinned(track.id) && matchesFilter(track, this.nameOf(sourceOf(track)), filter),
    );
  });
  readonly unpinned = $derived(this.#matching.slice(0, Math.max(0, MAX_TRACKS - this.pinned.length)));
  readonly leftOut = $derived(this.#matching.length - this.unpinned.length);

  readonly series: Series[] = $derived(
    [...this.pinned, ...this.unpinned].flatMap((track) => (track.kind === 'series' ? track.series : [])),
  );

  constructor(inputs: TrackInputs) {
    this.#inputs = inputs;
  }

  /** The spans that lie on shown tracks. */
  shownOf(spans: TrackSpan[]): TrackSpan[] {
    return spansOn([...this.pinned, ...this.unpinned], spans);
  }

  setShown(ids: string[], shown: boolean): void {
    const { settings } = this.#inputs;
    const extra = without(ids, this.#defaults);
    settings.tracks = [...without(settings.tracks, ids), ...(shown ? extra : [])];
    settings.hidden = [...without(settings.hidden, ids), ...(shown ? [] : without(ids, extra))];
    if (!shown) settings.pinned = without(settings.pinned, ids);
  }

  reset(): void {
    Object.assign(this.#inputs.settings, { tracks: [], hidden: [], pinned: [], modes: {}, filter: '' });
  }

  isPinned(id: string): boolean {
    return this.#inputs.settings.pinned.includes(id);
  }

  togglePin(id: string): void {
    const { settings } = this.#inputs;
    settings.pinned = this.isPinned(id) ? without(settings.pinned, [id]) : [...settings.pinned, id];
  }

  modeOf(series: Series): Mode {
    return this.#inputs.settings.modes[series.id] ?? defaultMode(series);
  }

  setMode(series: Series, mode: Mode): void {
    const { settings } = this.#inputs;
    const { [series.id]: _, ...others } = settings.modes;
    settings.modes = mode === defaultMode(series) ? others : { ...others, [series.id]: mode };
  }
}
