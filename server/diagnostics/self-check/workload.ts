// A kernel with a known answer, which can be made to last as long as an experiment needs.
import { setTimeout as sleep } from 'node:timers/promises';
import { launch, type Launch } from '../../../shared/kernels/launch.ts';
import type { LoadedLaunch } from '../../kernels/run/loaded-launch.ts';
import type { Step } from '../../kernels/arguments/bind.ts';
import { launchOnce, withRounds, type Timed } from './launches.ts';

export const WORKLOAD = { items: 4096, groupSize: 64, rounds: 500 } as const;

/** A chain of steps that no compiler can shorten. */
export const SCRAMBLE = `
uint scramble(uint word, uint rounds) {
  for (uint round = 0; round < rounds; round++) {
    word ^= word << 13;
    word ^= word >> 17;
    word ^= word << 5;
  }
  return word;
}`;

const SOURCE = `${SCRAMBLE}
kernel void self_check(global uint* out, global uint* total, uint rounds) {
  local uint words[${WORKLOAD.groupSize}];
  const uint item = get_local_id(0);
  words[item] = scramble(get_global_id(0) + 1, rounds);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = words[get_local_size(0) - 1 - item];
  atomic_add(total, words[item]);
}`;

export const workload: Launch = launch.parse({
  source: 'self-check.cl',
  files: { 'self-check.cl': SOURCE },
  global: WORKLOAD.items,
  local: WORKLOAD.groupSize,
  args: { out: String(WORKLOAD.items), total: '1', rounds: WORKLOAD.rounds },
});

function scramble(word: number): number {
  for (let round = 0; round < WORKLOAD.rounds; round++) {
    word ^= word << 13;
    word ^= word >>> 17;
    word ^= word << 5;
  }
  return word;
}

/** What the kernel's `out` must hold: each work-group's words in reverse. */
export function workloadAnswer(): Uint32Array {
  return Uint32Array.from({ length: WORKLOAD.items }, (_, item) => scramble((item ^ (WORKLOAD.groupSize - 1)) + 1));
}

/** Long beside a launch's overhead and a stream's period, and short enough not to freeze a display. */
const LONG_ENOUGH_NS = 10e6;
const MAX_ROUNDS = 2 ** 24;
const CALIBRATION_LAUNCHES = 3;

/** The launch with enough rounds to last about 10 to 20 ms. The host's clock decides, as the GPU's is on trial. */
export async function lengthened(loaded: LoadedLaunch, step = loaded.prepared.main): Promise<Step> {
  const isShort = async (trial: Step): Promise<boolean> => {
    // On a busy machine, any one launch may seem long.
    for (let tries = 0; tries < CALIBRATION_LAUNCHES; tries++) {
      const { raw } = await launchOnce(loaded, trial);
      if (raw!.stamps.elapsedNs < LONG_ENOUGH_NS) return true;
    }
    return false;
  };
  let rounds: number = WORKLOAD.rounds;
  while (rounds < MAX_ROUNDS && (await isShort(withRounds(step, rounds)))) rounds *= 2;
  return withRounds(step, rounds);
}

/** Launches a step again and again, resting for `restMs` after each. */
export async function launchRepeatedly(
  loaded: LoadedLaunch,
  step: Step,
  { times, restMs = 0 }: { times: number; restMs?: number },
): Promise<Timed[]> {
  const launches: Timed[] = [];
  while (launches.length < times) {
    launches.push(await launchOnce(loaded, step));
    await sleep(restMs);
  }
  return launches;
}

/** Keeps the GPU at work for a while. */
export async function launchFor(loaded: LoadedLaunch, step: Step, durationMs: number): Promise<Timed[]> {
  const launches: Timed[] = [];
  const untilMs = performance.now() + durationMs;
  while (performance.now() < untilMs) launches.push(await launchOnce(loaded, step));
  return launches;
}
