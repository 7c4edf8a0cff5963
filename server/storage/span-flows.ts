import type { Flow, TimeRange, TrackSpan } from '../../shared/model/timeline.ts';
import { MAX_FLOWS } from '../../shared/trace/explanation.ts';
import { isCall } from '../../shared/trace/roles.ts';
import { outermostFirst, type SpanReader } from './span-reader.ts';

/** Of the launches that a span, given by its track and times, holds or came from. */
export function correlationsOf(spans: SpanReader, track: string, selected: TimeRange): number[] {
  const isHost = spans.track(track)?.kind === 'host';
  const range = isHost ? selected : { startNs: selected.startNs, endNs: selected.startNs };
  const found = spans.correlationsIn(track, range, MAX_FLOWS);
  // A range may hold a thread that only waits for others, as PyTorch's backward pass does.
  const others = isHost && found.length === 0 ? spans.siblingsOf(track) : [];
  const correlations = [...found, ...others.flatMap((other) => spans.correlationsIn(other, range, MAX_FLOWS))];
  return [...new Set(correlations)].slice(0, MAX_FLOWS);
}

/** Undefined unless both its launch and its work are held. */
export function flowOf(spans: SpanReader, correlation: number): Flow | undefined {
  const linked = spans.linked(correlation).sort(outermostFirst);
  const [launch, work] = [linked.find(({ kind }) => kind === 'host'), linked.filter(({ kind }) => kind !== 'host')];
  if (!launch || work.length === 0) return undefined;
  const around = (thread: string): TrackSpan[] =>
    spans.around(thread, (launch.startNs + launch.endNs) / 2).filter(({ role }) => role && !isCall(role));
  const own = around(launch.track);
  const borrowed = own.some(({ name }) => name.startsWith('autograd::'))
    ? spans.siblingsOf(launch.track).flatMap(around)
    : [];
  const callers = [...own, ...borrowed.filter(({ role }) => role !== 'operator')].sort(outermostFirst).reverse();
  return { launch, work, callers };
}
