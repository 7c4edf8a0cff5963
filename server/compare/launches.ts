import type { GateRequest } from '../../shared/api/compare.ts';
import { CONFIDENCE, type Comparison, type Pair, type Side } from '../../shared/compare/comparison.ts';
import { distributionOf } from '../../shared/compare/statistics.ts';
import { reasonFor, sizeWarnings } from '../../shared/compare/text.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { OutputCheck } from '../../shared/kernels/result.ts';
import { plural } from '../../shared/base/units.ts';
import { nowNs } from '../system/clock.ts';
import { LoadedLaunch } from '../kernels/run/loaded-launch.ts';
import type { PreparedLaunch } from '../kernels/run/prepare.ts';
import type { DeviceSession } from '../kernels/run/session.ts';
import { warmUp } from '../kernels/run/timing.ts';
import { attemptUntilSettled, settle, timeInterleaved, type TimedAttempt } from './gate.ts';

const SIDE_NAMES = { base: 'The base', candidate: 'The new launch' };

export type GateOptions = Pick<GateRequest, 'threshold' | 'budgetSeconds' | 'retries' | 'warmup' | 'repeats'>;

/** Says in an error which of the two launches it is about. */
async function about<Result>(side: keyof Pair<unknown>, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof ZescopeError) || error.kind === 'cancelled') throw error;
    throw new ZescopeError(error.kind, `${SIDE_NAMES[side]} failed. ${error.message}`, error);
  }
}

async function loadBoth(
  session: DeviceSession,
  prepared: Pair<PreparedLaunch>,
  baseFirst: boolean,
): Promise<Pair<LoadedLaunch>> {
  const load = (side: keyof Pair<unknown>): Promise<LoadedLaunch> =>
    about(side, LoadedLaunch.load(session, prepared[side]));
  return baseFirst
    ? { base: await load('base'), candidate: await load('candidate') }
    : { candidate: await load('candidate'), base: await load('base') };
}

async function checkOutputs({ base, candidate }: Pair<LoadedLaunch>): Promise<OutputCheck> {
  const expected = await candidate.checkExpected();
  if (expected?.verdict !== 'different') return base.compareWith(candidate);
  return { ...expected, message: `Against what the new launch file expects: ${expected.message}` };
}

async function timeAttempt(
  session: DeviceSession,
  loaded: Pair<LoadedLaunch>,
  options: GateOptions,
  index: number,
): Promise<TimedAttempt> {
  const { threshold, budgetSeconds } = options;
  const timeCandidate = loaded.candidate.timerBeside(loaded.base);
  const timed = {
    base: { time: () => about('base', loaded.base.time()) },
    candidate: { time: () => about('candidate', timeCandidate()) },
  };
  for (const side of ['base', 'candidate'] as const) await about(side, warmUp(loaded[side], options));
  const startNs = nowNs();
  const measured = await timeInterleaved(timed, threshold, {
    leastLaunches: options.repeats,
    isOverdue: () => Number(nowNs() - startNs) > budgetSeconds * 1e9,
    onRound: (rounds) =>
      void (rounds % 8 === 1 && session.report({ message: `Attempt ${index + 1}, round ${rounds}` })),
  });
  return { ...measured, disturbance: await session.disturbanceSince(startNs) };
}

function conclude(
  name: string,
  attempts: TimedAttempt[],
  threshold: number,
): Pick<Comparison, 'verdict' | 'reason' | 'kernels' | 'attempts'> {
  const { verdict, change, samplesNs, unconfirmed } = settle(attempts, threshold);
  const kernel = {
    name,
    base: distributionOf(samplesNs.base),
    candidate: distributionOf(samplesNs.candidate),
    change,
    verdict,
  };
  const disturbance = attempts.findLast((one) => one.disturbance)?.disturbance;
  const doubt = disturbance ?? (unconfirmed && 'a slowdown showed in some, and not in the others');
  const reason =
    verdict === 'inconclusive' && doubt
      ? `No verdict in ${plural(attempts.length, 'attempt')}: ${doubt}.`
      : reasonFor(kernel, threshold);
  return { verdict, reason, kernels: [kernel], attempts: attempts.map(({ samplesNs, ...rest }) => rest) };
}

/** The part of a comparison that is known before anything runs. */
function settingOf(
  { device, provenance }: DeviceSession,
  { base, candidate }: Pair<PreparedLaunch>,
  threshold: number,
): Omit<Comparison, 'verdict' | 'reason' | 'kernels'> {
  const sideOf = ({ launch }: PreparedLaunch): Side => ({
    name: launch.title ?? launch.source,
    device: device.name,
    driver: device.driver,
    provenance: [provenance],
  });
  return {
    threshold,
    confidence: CONFIDENCE,
    method: 'interleaved',
    base: sideOf(base),
    candidate: sideOf(candidate),
    warnings: sizeWarnings({ base: base.main.global, candidate: candidate.main.global }),
    counters: [],
    regions: [],
  };
}

/** Checks that two launches give the same outputs, and only then whether the second is slower. */
export async function gate(
  session: DeviceSession,
  prepared: Pair<PreparedLaunch>,
  options: GateOptions,
): Promise<Comparison> {
  const common = settingOf(session, prepared, options.threshold);
  let loaded = await loadBoth(session, prepared, true);
  const release = async (): Promise<void> =>
    void (await Promise.all([loaded.base.release(), loaded.candidate.release()]));
  const outputs = await checkOutputs(loaded);
  if (outputs.verdict === 'different') {
    await release();
    return { verdict: 'regression', reason: `${outputs.message} Nothing was timed.`, ...common, kernels: [], outputs };
  }

  const attempts = await session.whileSampling(() =>
    attemptUntilSettled(options, async (index) => {
      if (index > 0) loaded = await loadBoth(session, prepared, index % 2 === 0);
      const measured = await timeAttempt(session, loaded, options, index);
      await release();
      return measured;
    }),
  );
  return { ...conclude(prepared.candidate.main.kernel, attempts, options.threshold), ...common, outputs };
}

export async function gateLaunches(
  session: DeviceSession,
  { base, candidate, ...options }: GateRequest,
): Promise<Comparison> {
  const prepared = {
    base: await about('base', session.prepare(base)),
    candidate: await about('candidate', session.prepare(candidate)),
  };
  return gate(session, prepared, options);
}
