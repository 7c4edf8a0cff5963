import { isEpisode } from '../../../shared/model/sink.ts';
import { socketLimits } from '../../../shared/base/limits.ts';
import { joinCounters } from '../../../shared/model/counter-series.ts';
import type { Series } from '../../../shared/model/series.ts';
import type { SpanTrack, TimelineIndex, TrackSpan } from '../../../shared/model/timeline.ts';
import { gpuLabel } from '../../../shared/trace/text.ts';
import { devices } from '../../core/state.ts';
import { defaultMode, type Mode } from './plot.ts';
import {
  matchesFilter,
  locationNamer,
  seriesTrack,
  sourceOf,
  spansOn,
  traceTracks,
  trackIdFinder,
  tracksNamed,
  without,
  type Track,
} from './track.ts';
import type { Settings } from './settings.ts';

const FEW_SERIES = 3;
const MAX_TRACKS = socketLimits.seriesPerView;

export interface TrackInputs {
  settings: Settings;
  index: () => TimelineIndex | undefined;
  /** The page's own choice of series, in its order, and of span tracks. */
  defaultSeries: (index: TimelineIndex) => string[];
  showsSpans: (track: SpanTrack) => boolean;
  /** Whether a track has nothing to show for now, and so stays away unless the user chooses it. */
  isDormant?: (track: Track) => boolean;
}

/** Which tracks a timeline shows: its page's choice, as the user has changed, pinned and filtered it. */
export class TrackChoice {
  readonly #inputs: TrackInputs;

  readonly #joined = $derived.by(() => joinCounters(this.#inputs.index()?.series ?? []));
  readonly #traceTracks = $derived.by(() => traceTracks(this.#inputs.index()?.spanTracks ?? []));
  readonly all: Track[] = $derived.by(() => [...this.#traceTracks, ...this.#joined.map(seriesTrack)]);

  /** Pages and links may name a counter's track by its series in any one group. */
  readonly #trackIdOf = $derived(trackIdFinder(this.#joined));
  readonly #settings = $derived.by(() => {
    const { pinned, tracks, hidden, modes } = this.#inputs.settings;
    return {
      pinned: pinned.map(this.#trackIdOf),
      tracks: tracks.map(this.#trackIdOf),
      hidden: hidden.map(this.#trackIdOf),
      modes: Object.fromEntries(Object.entries(modes).map(([id, mode]) => [this.#trackIdOf(id), mode])),
    };
  });

  readonly nameOf = $derived.by(() => {
    const present = devices().map(({ uuid, name }) => ({ device: uuid, deviceName: name }));
    const isUsed = (device: string): boolean => this.all.some((track) => sourceOf(track).device === device);
    const { series = [], spanTracks = [] } = this.#inputs.index() ?? {};
    const traced = spanTracks.map(({ device, deviceName = device, rank = null }) => ({
      device,
      deviceName: gpuLabel({ device, deviceName, rank, tile: null }),
    }));
    // Cards of one model are numbered in this order, so the server's own list comes first.
    const absent = traced.filter(({ device }) => !present.some((other) => other.device === device));
    return locationNamer([...present.filter(({ device }) => isUsed(device)), ...absent, ...series]);
  });

  readonly #defaults: string[] = $derived.by(() => {
    const index = this.#inputs.index();
    if (!index) return [];
    const { showsSpans, isDormant } = this.#inputs;
    const spans = this.#traceTracks.filter((track) => showsSpans(sourceOf(track) as SpanTrack) && !isDormant?.(track));
    const seriesIds = this.#inputs.defaultSeries(index).map(this.#trackIdOf);
    const measured = tracksNamed(this.all, seriesIds).map((track) => sourceOf(track).device);
    // Below a screenful of a GPU's counters, a program's threads would be far from its kernels.
    const leads = (track: Track): boolean =>
      seriesIds.length > FEW_SERIES &&
      !measured.includes(sourceOf(track).device) &&
      !isEpisode(sourceOf(track) as SpanTrack);
    const idsOf = (tracks: Track[]): string[] => tracks.map(({ id }) => id);
    return [...idsOf(spans.filter(leads)), ...seriesIds, ...idsOf(spans.filter((track) => !leads(track)))];
  });

  /** Before filtering. */
  readonly chosen: Track[] = $derived.by(() => {
    const { pinned, tracks, hidden } = this.#settings;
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
    const { tracks, hidden, pinned } = this.#settings;
    const extra = without(ids, this.#defaults);
    settings.tracks = [...without(tracks, ids), ...(shown ? extra : [])];
    settings.hidden = [...without(hidden, ids), ...(shown ? [] : without(ids, extra))];
    if (!shown) settings.pinned = without(pinned, ids);
  }

  reset(): void {
    Object.assign(this.#inputs.settings, { tracks: [], hidden: [], pinned: [], modes: {}, filter: '' });
  }

  isPinned(id: string): boolean {
    return this.#settings.pinned.includes(id);
  }

  togglePin(id: string): void {
    const { pinned } = this.#settings;
    this.#inputs.settings.pinned = this.isPinned(id) ? without(pinned, [id]) : [...pinned, id];
  }

  modeOf(series: Series): Mode {
    return this.#settings.modes[series.id] ?? defaultMode(series);
  }

  setMode(series: Series, mode: Mode): void {
    const { settings } = this.#inputs;
    const { [series.id]: _, ...others } = this.#settings.modes;
    settings.modes = mode === defaultMode(series) ? others : { ...others, [series.id]: mode };
  }
}
