import type { TimeRange } from '../../../shared/model/timeline.ts';
import { explainRange } from '../../../shared/trace/explain.ts';
import type { RangeExplanation } from '../../../shared/trace/explanation.ts';
import type { TimelineReader } from '../../storage/reader.ts';
import { ALL_TIME } from '../../storage/replay.ts';

export function explainTimeline(timeline: TimelineReader, range: TimeRange = ALL_TIME): RangeExplanation {
  return explainRange(timeline.facts(), range);
}
