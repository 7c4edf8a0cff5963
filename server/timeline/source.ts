import type {
  Annotations,
  Buckets,
  Grid,
  SeriesStatistics,
  TimelineIndex,
  TimeRange,
} from '../../shared/model/timeline.ts';

/** The live timeline or a recording, as viewers read it. */
export interface TimelineSource {
  index(): TimelineIndex;
  buckets(series: string, grid: Grid): Buckets;
  statistics(series: string, range: TimeRange): SeriesStatistics;
  /** Spans nearer to each other than `resolutionNs` may come merged; 0 gives each one. */
  annotations(range: TimeRange, resolutionNs: number): Annotations;
}
