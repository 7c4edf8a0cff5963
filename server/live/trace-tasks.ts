// The latest spans of the live timeline, analysed away from the thread that serves viewers.
import type { RangeExplanation } from '../../shared/api/explain.ts';
import { deliver, type SinkMessage } from '../../shared/model/sink.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { activityOf } from '../../shared/trace/activity.ts';
import { explainRange } from '../../shared/trace/explain.ts';
import type { GpuActivity } from '../../shared/trace/explanation.ts';
import type { TraceFacts } from '../../shared/trace/facts.ts';
import { task } from '../app/task-runner.ts';
import { ScratchTrace } from '../storage/scratch-trace.ts';

type OnSpans<Input> = Input & { messages: SinkMessage[] };

function analysed<Result>(messages: SinkMessage[], analyse: (facts: TraceFacts) => Result): Result {
  const trace = new ScratchTrace();
  for (const message of messages) deliver(trace, message);
  return trace.finish(() => {}, analyse);
}

export const liveExplanationTask = task(
  'live explanation',
  ({ messages, ...range }: OnSpans<TimeRange>): RangeExplanation =>
    analysed(messages, (facts) => explainRange(facts, range)),
);

export const liveActivityTask = task(
  'live activity',
  ({ messages, pixels, ...range }: OnSpans<TimeRange & { pixels: number }>): GpuActivity[] =>
    analysed(messages, (facts) => activityOf(facts, range, pixels)),
);
