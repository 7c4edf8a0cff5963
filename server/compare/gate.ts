// How the gate measures and decides, apart from any device.
import type { Attempt, Change, Pair } from '../../shared/compare/comparison.ts';
import { pairedChange, verdictOf } from '../../shared/compare/statistics.ts';

/** The fewest that give an interval which one stray round cannot move. */
const MIN_ROUNDS = 12;
const MAX_ROUNDS = 3072;
const ATTEMPTS_TO_CONFIRM = 2;

export interface Timed {
  /** The nanoseconds of one launch. */
  time: () => Promise<number>;
}

export interface Pacing {
  /** Of each side. */
  leastLaunches?: number;
  isOverdue: () => boolean;
  onRound?: (rounds: number) => void;
}

export interface TimedAttempt extends Attempt {
  samplesNs: Pair<number[]>;
}

/** The quicker of a side's two launches in a round counts, as noise only ever adds time. */
function changeIn({ base, candidate }: Pair<number[]>): Change {
  const quicker = (times: number[]): number[] =>
    times.flatMap((ns, at) => (at % 2 ? [Math.min(times[at - 1], ns)] : []));
  return pairedChange(quicker(base), quicker(candidate));
}

/**
 * A round is base, candidate, candidate, base: drift and the order of launches favour neither. It stops once the
 * verdict is clear, but looks only each time the rounds have doubled, since every look is one more chance to be misled.
 */
export async function timeInterleaved(
  { base, candidate }: Pair<Timed>,
  threshold: number,
  { leastLaunches = 0, isOverdue, onRound }: Pacing,
): Promise<TimedAttempt> {
  const samplesNs: Pair<number[]> = { base: [], candidate: [] };
  const leastRounds = Math.max(MIN_ROUNDS, Math.ceil(leastLaunches / 2));
  for (let rounds = 1, nextLook = leastRounds; ; rounds++) {
    const [first, second, third, fourth] = [
      await base.time(),
      await candidate.time(),
      await candidate.time(),
      await base.time(),
    ];
    samplesNs.base.push(first, fourth);
    samplesNs.candidate.push(second, third);
    onRound?.(rounds);

    const isLast = rounds >= leastRounds && (rounds >= MAX_ROUNDS || isOverdue());
    if (rounds < nextLook && !isLast) continue;
    nextLook *= 2;
    const change = changeIn(samplesNs);
    const verdict = verdictOf(change, threshold);
    if (verdict !== 'inconclusive' || isLast) return { rounds, change, verdict, samplesNs };
  }
}

const undisturbed = (attempts: TimedAttempt[]): TimedAttempt[] => attempts.filter(({ disturbance }) => !disturbance);

/** What the undisturbed attempts say together. With none, it holds the last one's times, and no verdict. */
export interface Settled extends Pick<TimedAttempt, 'change' | 'verdict' | 'samplesNs'> {
  /** The rounds together show a regression, but too few attempts do. */
  unconfirmed: boolean;
}

/**
 * Where buffers happen to lie in memory can slow one side of one attempt throughout. So a regression must also show
 * in most attempts, and in at least two, each with fresh buffers.
 */
export function settle(attempts: TimedAttempt[], threshold: number): Settled {
  const clean = undisturbed(attempts);
  const counted = clean.length > 0 ? clean : attempts.slice(-1);
  const samplesNs = {
    base: counted.flatMap((attempt) => attempt.samplesNs.base),
    candidate: counted.flatMap((attempt) => attempt.samplesNs.candidate),
  };
  const change = changeIn(samplesNs);
  const found = clean.length > 0 ? verdictOf(change, threshold) : 'inconclusive';
  const slower = clean.filter((attempt) => attempt.change.estimate > threshold).length;
  const unconfirmed = found === 'regression' && (slower < ATTEMPTS_TO_CONFIRM || slower <= clean.length / 2);
  return { change, samplesNs, unconfirmed, verdict: unconfirmed ? 'inconclusive' : found };
}

/** A slowdown that the last attempt is the first to see gets one more, or no gate without retries could ever fail. */
export async function attemptUntilSettled(
  { threshold, retries }: { threshold: number; retries: number },
  attempt: (index: number) => Promise<TimedAttempt>,
): Promise<TimedAttempt[]> {
  const attempts: TimedAttempt[] = [];
  for (;;) {
    attempts.push(await attempt(attempts.length));
    const { verdict, unconfirmed } = settle(attempts, threshold);
    const toConfirm = unconfirmed && undisturbed(attempts).length < ATTEMPTS_TO_CONFIRM;
    if (verdict !== 'inconclusive' || attempts.length > retries + Number(toConfirm)) return attempts;
  }
}
