import type {
  Annotations,
  Buckets,
  Flow,
  Grid,
  SeriesStatistics,
  TimelineIndex,
  TimeRange,
} from '../../shared/model/timeline.ts';
import type { Descents } from './reduce.ts';

/** What has been added to a growing timeline since some earlier revision. */
export interface Changes {
  readonly revision: number;
  /** Where the tables' new rows end. The range is backwards when there are none. */
  rowsChanged(tables: string[], afterRevision: number): TimeRange;
  /** The earliest start of a new or changed span or gap, and the earliest end that one has or had. Infinity if none. */
  annotationsChanged(afterRevision: number): TimeRange;
}

/** The live timeline or a recording, as viewers read it. */
export interface TimelineSource {
  readonly changes?: Changes;
  /** Its lists stay the same objects for as long as they are unchanged. */
  index(): TimelineIndex;
  /** Calls for one grid may share `descents` within a turn of the event loop. A source need not use it. */
  buckets(series: string, grid: Grid, descents?: Descents): Buckets;
  /** A derived series' statistics come from the buckets of this grid, which a caller may read in parts and pass on. */
  gridOfStatistics(series: string, range: TimeRange): Grid | undefined;
  statistics(series: string, range: TimeRange, buckets?: Buckets): SeriesStatistics;
  /** The range, widened to edges that every series has where only coarse history is left. */
  widen?(range: TimeRange): TimeRange;
  /** Spans nearer to each other than `resolutionNs` may come merged; 0 gives each one. */
  annotations(range: TimeRange, resolutionNs: number): Annotations;
  /** Those of the flows from a span, which is given by its track and times. */
  correlations(track: string, range: TimeRange): number[];
  flow(correlation: number): Flow | undefined;
}
