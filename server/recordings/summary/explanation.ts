import type { TimeRange } from '../../../shared/model/timeline.ts';
import { explainRange } from '../../../shared/trace/explain.ts';
import type { RangeExplanation } from '../../../shared/trace/explanation.ts';
import type { TimelineReader } from '../../storage/reader.ts';
import { ALL_TIME } from '../../storage/replay.ts';
import { PER_KERNEL } from '../../../shared/api/tracing.ts';
import { inDoubt } from '../../../shared/trace/doubts.ts';
import type { RecordingFile } from '../file/recording-file.ts';

/** A trace may lack this share of its launches and still be trusted. */
const MOST_UNTIMED = 0.01;

export function explainTimeline(timeline: TimelineReader, range: TimeRange = ALL_TIME): RangeExplanation {
  const explanation = explainRange(timeline.facts(), range);
  if (explanation.steps.length === 0) return explanation;
  const energy = timeline.energy();
  const steps = explanation.steps.map((step) => {
    const joules = energy.joules(step.device, step);
    return joules === undefined ? step : { ...step, joules };
  });
  return { ...explanation, steps };
}

export const isOfQueries = ({ kind, group }: { kind: string; group: string }): boolean =>
  kind === 'per-kernel' || group.endsWith(PER_KERNEL);

export function explainRecording(recording: RecordingFile, range?: TimeRange): RangeExplanation {
  const explanation = explainTimeline(recording.timeline, range);
  const { trace } = recording.about();
  const isPartial = trace !== undefined && (trace.filtered || trace.untimed > MOST_UNTIMED * trace.launches);
  const isQueried = [...recording.sheets(), ...recording.timeline.index().series].some(isOfQueries);
  const doubt = isQueried ? 'queries' : isPartial && 'partial';
  return doubt ? { ...explanation, findings: inDoubt(explanation.findings, doubt) } : explanation;
}
