import type { TimeRange } from '../../../shared/model/timeline.ts';
import { explainRange } from '../../../shared/trace/explain.ts';
import type { RangeExplanation } from '../../../shared/trace/explanation.ts';
import type { TimelineReader } from '../../storage/reader.ts';
import { ALL_TIME } from '../../storage/replay.ts';
import { Energy } from './energy.ts';

export function explainTimeline(timeline: TimelineReader, range: TimeRange = ALL_TIME): RangeExplanation {
  const explanation = explainRange(timeline.facts(), range);
  if (explanation.steps.length === 0) return explanation;
  const energy = new Energy(timeline);
  const steps = explanation.steps.map((step) => {
    const joules = energy.joules(step.device, step);
    return joules === undefined ? step : { ...step, joules };
  });
  return { ...explanation, steps };
}
