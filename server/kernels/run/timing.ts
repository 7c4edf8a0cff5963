import type { Measuring } from '../../../shared/kernels/launch.ts';
import type { Timing } from '../../../shared/kernels/result.ts';
import { clamp, quantile } from '../../../shared/base/numbers.ts';
import type { LoadedLaunch } from './loaded-launch.ts';

const WARMUP = { budgetMs: 50, most: 10 };
const REPEATS = { budgetMs: 500, least: 5, most: 50 };

export function timingOf(samplesNs: number[], warmup: number): Timing {
  const sorted = Float64Array.from(samplesNs).sort();
  const [minNs, lower, medianNs, upper, maxNs] = [0, 0.25, 0.5, 0.75, 1].map((fraction) => quantile(sorted, fraction));
  return {
    medianNs,
    minNs,
    maxNs,
    spread: medianNs > 0 ? (upper - lower) / medianNs : 0,
    warmup,
    repeats: sorted.length,
    samplesNs,
  };
}

/** How far apart two such medians fall by chance. A median's standard error is about 0.93 of the interquartile range over √n. */
export function noiseNsOf(a: Timing, b: Timing): number {
  const error = ({ spread, medianNs, repeats }: Timing): number => (0.93 * spread * medianNs) / Math.sqrt(repeats);
  return 2 * Math.hypot(error(a), error(b));
}

/** Warms a launch up, and settles how often to repeat it. The launch that loading made counts as the first. */
export async function warmUp(
  loaded: LoadedLaunch,
  asked: Pick<Measuring, 'warmup' | 'repeats'>,
): Promise<{ warmup: number; repeats: number }> {
  const startedMs = performance.now();
  const firstMs = loaded.firstNs / 1e6;
  const elapsedMs = (): number => firstMs + performance.now() - startedMs;
  let warmup = 1;
  while (asked.warmup === undefined ? warmup < WARMUP.most && elapsedMs() < WARMUP.budgetMs : warmup < asked.warmup) {
    await loaded.time();
    warmup++;
  }
  const fitting = Math.floor(REPEATS.budgetMs / (elapsedMs() / warmup));
  return { warmup, repeats: asked.repeats ?? clamp(fitting, REPEATS.least, REPEATS.most) };
}

/** Times each contender in every round, taking turns to go first, so that drift falls on all alike. */
export async function interleave(
  contenders: (() => Promise<number>)[],
  rounds: number,
  onRound?: (round: number) => void,
): Promise<number[][]> {
  const samples = contenders.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    onRound?.(round);
    for (let turn = 0; turn < contenders.length; turn++) {
      const at = (turn + round) % contenders.length;
      samples[at].push(await contenders[at]());
    }
  }
  return samples;
}

export async function timeAlone(loaded: LoadedLaunch, asked: Pick<Measuring, 'warmup' | 'repeats'>): Promise<Timing> {
  const { warmup, repeats } = await warmUp(loaded, asked);
  const [samples] = await interleave([() => loaded.time()], repeats);
  return timingOf(samples, warmup);
}
