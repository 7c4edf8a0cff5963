// Builds variants and times them in turn with the original, on the original's buffers, until a deadline.
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import { remember } from '../../../shared/base/remember.ts';
import type { KernelFacts } from '../../../shared/kernels/device.ts';
import type { Experiment } from '../../../shared/kernels/experiment.ts';
import type { RunResult } from '../../../shared/kernels/result.ts';
import { MIN_SPEEDUP } from '../../../shared/verdict/verdict.ts';
import { checkKernelFits } from '../run/failures.ts';
import { LoadedLaunch } from '../run/loaded-launch.ts';
import { isError, parseLog } from '../source/diagnostics.ts';
import { SCRATCH_BYTES } from './code/rewrite.ts';
import { LEAST_LAUNCHES, USUAL_LAUNCHES, gainOf, type Gain } from './gain.ts';
import type { Variant } from './variants/variant.ts';

/** A kernel of microseconds may need hundreds of launches to stand out from the noise, and has them within this. */
const UNCLEAR_FOR_MS = 500;
/** How long a build or a launch that began in time may go on past the budget, before the runner is stopped. */
const OVERRUN_MS = 2000;
/** A launch this long gains nothing from a warm-up. */
const LONG_NS = 20e6;
export const OUT_OF_TIME = 'the time for experiments ran out';
export const AFTER_CRASH = 'the runner did not start again after another variant had ended it';

export interface Trial {
  variant: Variant;
  kinds: string[];
  /** False if only its outputs are wanted. */
  isTimed: boolean;
  facts?: KernelFacts;
  gain?: Gain;
  samplesNs: number[];
  outputs?: Experiment['outputs'];
  /** Set if like outputs prove nothing, as the kernel changed no buffer and the change counts on its data. */
  isUnproven?: boolean;
  failure?: string;
}

interface Kernel {
  id: number;
  facts: KernelFacts;
}

export class Trials {
  /** Whether a variant ended the runner, and no other would start. */
  isLost = false;
  #loaded: LoadedLaunch;
  readonly #run: RunResult;
  readonly #untilMs: number;
  readonly #quietOutputs: string[];
  readonly #builds = new Map<string, Promise<Kernel>>();
  /** Those that have run in the present runner. */
  readonly #launched = new Set<Trial>();
  readonly #originalNs: number[] = [];

  /** `written` names the buffers that the kernel's code may write to. */
  constructor(loaded: LoadedLaunch, run: RunResult, untilMs: number, written: string[]) {
    this.#quietOutputs = written.filter((name) => !run.buffers[name].changed);
    this.#loaded = loaded;
    this.#run = run;
    this.#untilMs = untilMs;
  }

  /** They are built side by side. If the runner ends meanwhile, those that it failed get a try of their own. */
  async build(trials: Trial[]): Promise<void> {
    const build = (trial: Trial): Promise<void> =>
      this.#attempt(trial, async () => {
        const { facts } = await this.#kernelOf(trial.variant);
        checkKernelFits(trial.variant.step, facts, this.#loaded.session.hardware);
        trial.facts = facts;
      });
    if (!(await this.#isReady())) return;
    await Promise.all(trials.map(build));
    if (!this.#loaded.session.ended) return;
    for (const trial of trials.filter(({ facts }) => !facts)) {
      if (!(await this.#isReady())) return;
      trial.failure = undefined;
      await build(trial);
    }
  }

  /** Launches each until its gain is known well enough, and compares the outputs of those that could be fixes. */
  async time(trials: Trial[]): Promise<void> {
    const unclearUntilMs = performance.now() + UNCLEAR_FOR_MS;
    let round = 0;
    const needsMore = (gain?: Gain): boolean =>
      round <= USUAL_LAUNCHES ? !gain?.isPrecise : !gain?.isClear && performance.now() < unclearUntilMs;
    const isOpen = ({ failure, isTimed, gain }: Trial): boolean => !failure && isTimed && needsMore(gain);
    for (; trials.some(isOpen) && (await this.#isReady()); round++) {
      await this.#timeOriginal(round);
      // Going the other way in every other round lets drift fall on all alike.
      for (const trial of (round % 2 ? trials.toReversed() : trials).filter(isOpen)) {
        if (!(await this.#isReady())) break;
        await this.#attempt(trial, async () => {
          const isWarm = this.#launched.has(trial);
          const ns = await this.#launch(trial);
          if (isWarm || this.#run.time.medianNs > LONG_NS) trial.samplesNs.push(ns);
        });
        this.#weigh(trial);
      }
      // A fix is no use unchecked, so that comes before the last few per cent of precision.
      await this.#checkBest(trials);
    }
    await this.#checkBest(trials);
  }

  /** Variants of one text share a build, which may be the original's. */
  #kernelOf(variant: Variant): Promise<Kernel> {
    const { plain, prepared } = this.#loaded;
    const keyOf = (text: string, options = prepared.options): string => `${options.join(' ')}\n${text}`;
    const key = keyOf(variant.text, variant.options);
    if (key === keyOf(prepared.plain)) return Promise.resolve(plain);
    return remember(this.#builds, key, () => this.#compile(variant));
  }

  /** Whether a launch as long as the original would end within the budget. */
  #hasTime(): boolean {
    return performance.now() + this.#run.time.medianNs / 1e6 < this.#untilMs;
  }

  /** Whether there is time, and a runner. After a variant has ended that, the others go on in a fresh one. */
  async #isReady(): Promise<boolean> {
    const { session, prepared } = this.#loaded;
    if (session.ended && !this.isLost && this.#hasTime()) {
      this.#builds.clear();
      this.#launched.clear();
      try {
        await session.start();
        this.#loaded = await LoadedLaunch.load(session, prepared);
      } catch (error) {
        if (!(error instanceof ZescopeError) || error.kind === 'cancelled') throw error;
        this.isLost = true;
      }
    }
    return !this.isLost && this.#hasTime();
  }

  #deadlineMs(): number {
    return Math.max(0, this.#untilMs - performance.now()) + OVERRUN_MS;
  }

  /** A variant that fails costs only itself. */
  async #attempt(trial: Trial, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof ZescopeError) || error.kind === 'cancelled') throw error;
      trial.failure = performance.now() > this.#untilMs ? OUT_OF_TIME : messageOf(error).split('\n')[0];
    }
  }

  async #compile({ text, options, step: { kernel } }: Variant): Promise<Kernel> {
    const built = await this.#loaded.compile(text, kernel, options, this.#deadlineMs());
    if ('id' in built) return built;
    const cause = parseLog(built.log).find(isError)?.message ?? built.log.trim().slice(0, 200);
    throw new ZescopeError('input', `the variant does not build: ${cause}`);
  }

  async #timeOriginal(round: number): Promise<void> {
    const ns = await this.#loaded.time();
    if (round > 0 || ns > LONG_NS) this.#originalNs.push(ns);
  }

  #weigh(trial: Trial): void {
    if (trial.samplesNs.length >= LEAST_LAUNCHES) trial.gain = gainOf(this.#originalNs, trial.samplesNs);
  }

  async #launch(trial: Trial): Promise<number> {
    const { session, buffers } = this.#loaded;
    const { step, isRewritten: probed } = trial.variant;
    const { id: kernel } = await this.#kernelOf(trial.variant);
    await session.call('reset', { buffers, recordBytes: probed ? SCRATCH_BYTES : undefined });
    const deadlineMs = Math.min(this.#deadlineMs(), session.timeoutSeconds * 1000 + OVERRUN_MS);
    const { durationNs } = await session.call('launch', { kernel, buffers, step, probed }, deadlineMs);
    if (!this.#launched.has(trial)) await session.call('noteChanges', { buffers, names: this.#quietOutputs });
    this.#launched.add(trial);
    return durationNs;
  }

  /** Comparing reads every buffer back, so only the fastest fix of each kind is compared, and the next if it differs. */
  async #checkBest(trials: Trial[]): Promise<void> {
    const isWorthIt = ({ variant, isTimed, gain, failure }: Trial): boolean =>
      !!variant.fix && !failure && (!isTimed || (!!gain?.isClear && gain.speedup >= MIN_SPEEDUP));
    const settled = new Set<string>();
    for (const trial of trials.filter(isWorthIt).sort((a, b) => (b.gain?.speedup ?? 0) - (a.gain?.speedup ?? 0))) {
      if (settled.has(trial.kinds[0])) continue;
      if (!trial.outputs && (await this.#isReady())) await this.#attempt(trial, () => this.#compare(trial));
      if (keepsOutputs(trial)) settled.add(trial.kinds[0]);
    }
  }

  async #compare(trial: Trial): Promise<void> {
    const { session, buffers, prepared } = this.#loaded;
    const { isRewritten, needsSameOutputs } = trial.variant;
    await this.#launch(trial);
    // The fix has no bounds, so it must not have needed them.
    if (isRewritten && (await session.call('readRecords', null))[0] !== 0)
      throw new ZescopeError('input', 'it would go out of bounds');
    if (isRewritten || !needsSameOutputs)
      trial.isUnproven = !Object.values(this.#run.buffers).some(({ changed }) => changed);
    const differences = await session.call('compareLatest', buffers);
    const others = differences.filter(({ buffer }) => !prepared.timing?.buffers.includes(buffer));
    trial.outputs = others.length === 0 ? 'identical' : others.every(({ close }) => close) ? 'close' : 'different';
  }
}

export const keepsOutputs = ({ outputs }: Trial): boolean => outputs === 'identical' || outputs === 'close';
