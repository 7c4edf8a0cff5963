// Times a loaded launch and gathers its thread tables, from the probes or from the kernel's own records.
import type { RunRequest } from '../../../shared/api/kernels.ts';
import type { RunResult } from '../../../shared/kernels/result.ts';
import type { Missing } from '../../../shared/model/reading.ts';
import type { LoadedLaunch } from './loaded-launch.ts';
import { TIMING_FORMS, type TimingPlan } from '../arguments/timing.ts';
import { chooseProbes } from './choose-probes.ts';
import { collectorFor, type Collected } from './collectors.ts';
import { fieldError } from '../problem.ts';
import { contradiction, writtenCount } from '../probes/self-timed.ts';
import { interleave, timingOf, warmUp } from './timing.ts';

/** Each report costs a request and a redraw, on the very cores that a CPU's kernel is being timed on. */
const REPORT_INTERVAL_MS = 100;

export type Measured = Pick<RunResult, 'time' | 'probe' | 'threadsMissing'> & Collected;
type Counts = Awaited<ReturnType<typeof warmUp>>;

function repeat(
  { session }: LoadedLaunch,
  contenders: (() => Promise<number>)[],
  repeats: number,
): Promise<number[][]> {
  let reportedMs = -Infinity;
  return interleave(contenders, repeats, (round) => {
    if (performance.now() - reportedMs < REPORT_INTERVAL_MS) return;
    reportedMs = performance.now();
    session.report({ message: 'Timing', fraction: round / repeats });
  });
}

async function measurePlain(
  loaded: LoadedLaunch,
  { warmup, repeats }: Counts,
  threadsMissing: Missing,
): Promise<Measured> {
  const [samples] = await repeat(loaded, [() => loaded.time()], repeats);
  return { time: timingOf(samples, warmup), probe: null, tables: [], threadsMissing };
}

async function measureSelfTimed(
  loaded: LoadedLaunch,
  { warmup, repeats }: Counts,
  timing: TimingPlan,
): Promise<Measured> {
  const { prepared } = loaded;
  const collector = collectorFor(loaded);
  const [samples] = await repeat(loaded, [collector.time], repeats);
  const [time, { tables }] = [timingOf(samples, warmup), await collector.collect()];
  const shown = prepared.readsCounter?.layout;
  const isInDoubt = prepared.readsCounter && timing.layout !== shown;
  const problem = isInDoubt && contradiction(tables[0], timing, prepared.main, time.maxNs);
  if (problem) {
    const fix = shown ? `The kernel’s code suggests --timing ${shown}.` : TIMING_FORMS;
    throw fieldError('timing', `The timing "${timing.layout}" does not fit what the kernel wrote: ${problem}.`, fix);
  }
  if (writtenCount(tables[0]) > 0) return { time, probe: null, tables };
  const message = `Every time in ${timing.buffers.join(' and ')} is 0: the kernel wrote no record, or the driver did not execute it.`;
  return { time, probe: null, tables: [], threadsMissing: { reason: 'failed', message } };
}

async function measureProbed(loaded: LoadedLaunch, counts: Counts): Promise<Measured> {
  const choice = await chooseProbes(loaded, counts.repeats);
  if ('missing' in choice) return measurePlain(loaded, counts, choice.missing);
  const { form, kernel, outputs } = choice.best;
  const collector = collectorFor(loaded, choice.best);
  // The cost is measured afresh, since the trial that won may have been lucky.
  const samples = await repeat(loaded, [() => loaded.time(), collector.time], counts.repeats);
  const [time, probedTime] = samples.map((samplesNs) => timingOf(samplesNs, counts.warmup));
  const cost = probedTime.medianNs / time.medianNs - 1;
  const probe = { form: form.name, time: probedTime, cost, facts: kernel.facts, outputs, tried: choice.tried };
  const collected = await collector.collect();
  if (collected.tables[0].start.length > 0) return { time, probe, ...collected };
  return {
    time,
    probe,
    tables: [],
    threadsMissing: { reason: 'failed', message: 'The probes wrote nothing: the driver did not execute the kernel.' },
  };
}

export async function measure(
  loaded: LoadedLaunch,
  request: Pick<RunRequest, 'warmup' | 'repeats' | 'probes'>,
): Promise<Measured> {
  const counts = await warmUp(loaded, request);
  const { timing } = loaded.prepared;
  if (timing) return measureSelfTimed(loaded, counts, timing);
  if (loaded.prepared.spirv) {
    return measurePlain(loaded, counts, {
      reason: 'unsupported',
      message: 'Probes need OpenCL C, and this is SPIR-V.',
    });
  }
  if (request.probes) return measureProbed(loaded, counts);
  return measurePlain(loaded, counts, { reason: 'not-sampled', message: 'Probes were turned off.' });
}
