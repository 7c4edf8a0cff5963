// How the gate measures and decides, apart from any device.
import type { Attempt, Pair, Verdict } from '../../shared/compare/comparison.ts';
import { pairedChange, verdictOf } from '../../shared/compare/statistics.ts';

/** The fewest that give an interval which one stray round cannot move. */
const LEAST_ROUNDS = 12;
const MOST_ROUNDS = 3072;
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

/**
 * A round is base, candidate, candidate, base: drift and the order of launches favour neither. The quicker of a side's
 * two counts, as noise only ever adds time. It stops once the verdict is clear, but looks only each time the rounds
 * have doubled, since every look is one more chance to be misled.
 */
export async function timeInterleaved(
  { base, candidate }: Pair<Timed>,
  threshold: number,
  { leastLaunches = 0, isOverdue, onRound }: Pacing,
): Promise<TimedAttempt> {
  const samplesNs: Pair<number[]> = { base: [], candidate: [] };
  const quickest: Pair<number[]> = { base: [], candidate: [] };
  const leastRounds = Math.max(LEAST_ROUNDS, Math.ceil(leastLaunches / 2));
  for (let rounds = 1, nextLook = leastRounds; ; rounds++) {
    const [first, second, third, fourth] = [
      await base.time(),
      await candidate.time(),
      await candidate.time(),
      await base.time(),
    ];
    samplesNs.base.push(first, fourth);
    samplesNs.candidate.push(second, third);
    quickest.base.push(Math.min(first, fourth));
    quickest.candidate.push(Math.min(second, third));
    onRound?.(rounds);

    const isLast = rounds >= leastRounds && (rounds >= MOST_ROUNDS || isOverdue());
    if (rounds < nextLook && !isLast) continue;
    nextLook *= 2;
    const change = pairedChange(quickest.base, quickest.candidate);
    const verdict = verdictOf(change, threshold);
    if (verdict !== 'inconclusive' || isLast) return { rounds, change, verdict, samplesNs };
  }
}

/**
 * Where buffers happen to lie in memory can slow one side of one attempt throughout. So a regression must show in two
 * attempts, each with fresh buffers, and either verdict must outnumber the other.
 */
export function settledVerdict(attempts: Attempt[]): Verdict {
  const count = (wanted: Verdict): number =>
    attempts.filter(({ verdict, disturbance }) => !disturbance && verdict === wanted).length;
  if (count('pass') > count('regression')) return 'pass';
  return count('regression') >= Math.max(ATTEMPTS_TO_CONFIRM, count('pass') + 1) ? 'regression' : 'inconclusive';
}

export async function attemptUntilSettled<Tried extends Attempt>(
  retries: number,
  attempt: (index: number) => Promise<Tried>,
): Promise<Tried[]> {
  const attempts: Tried[] = [];
  while (attempts.length <= retries && settledVerdict(attempts) === 'inconclusive')
    attempts.push(await attempt(attempts.length));
  return attempts;
}
