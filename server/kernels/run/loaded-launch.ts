import { isDeepStrictEqual } from 'node:util';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { KernelFacts } from '../../../shared/kernels/device.ts';
import type { OutputCheck } from '../../../shared/kernels/result.ts';
import { checkBuffersFit, checkKernelFits, launchFailure, withLikelyCause } from './failures.ts';
import { compileWithOcloc } from '../ocloc/ocloc.ts';
import { outputCheckOf } from './output-check.ts';
import type { Step } from '../arguments/bind.ts';
import type { PreparedLaunch } from './prepare.ts';
import type { Difference } from '../runner/values.ts';
import { OWN_KERNEL_FROM_BYTES, ownKernel } from '../runner/own-kernel.ts';
import type { Launched } from '../runner/runner.ts';
import type { DeviceSession } from './session.ts';
import { buildError, parseLog } from '../source/diagnostics.ts';
import { readOclocLog } from '../source/translate.ts';

/** How many more plain launches may be tried, to see whether a kernel's outputs vary by themselves. */
const STABILITY_LAUNCHES = 5;
/** PoCL compiles again in a kernel's first launch, which must not count against the deadline. */
const FIRST_LAUNCH_GRACE = { leastMs: 3000, builds: 4 };

export interface Built {
  id: number;
  facts: KernelFacts;
  graceMs: number;
}

/** A probed kernel, and the room that its records need. */
export interface Probed extends Built {
  recordBytes: number;
  /** Set if it records a share of the work-groups. The first share empties the records, and the others add to them. */
  share?: number;
}

/** A launch in a runner: built, set up, and run once to learn its outputs. */
export class LoadedLaunch {
  /** The runner's number for its buffers. */
  buffers!: number;
  plain!: Built;
  /** What the first launch printed, and how long it took. */
  printed = '';
  firstNs = 0;
  /** When the last launch that a run reports on had ended. */
  measuredNs?: bigint;
  readonly #kernels: number[] = [];

  private constructor(
    readonly session: DeviceSession,
    readonly prepared: PreparedLaunch,
  ) {}

  /** Any number of launches may be loaded at once, and timed in any order. */
  static async load(session: DeviceSession, prepared: PreparedLaunch): Promise<LoadedLaunch> {
    checkBuffersFit(prepared.buffers, session.hardware);
    const loaded = new LoadedLaunch(session, prepared);
    loaded.plain = await loaded.build(prepared.plain);
    session.report({ message: 'Filling the buffers' });
    await loaded.#buildOwnKernel();
    loaded.buffers = await session.call('allocate', prepared.buffers);
    try {
      await loaded.#setUp();
      await loaded.#launchFirst();
    } catch (error) {
      // A sweep goes on in the same runner, and would run the device out of memory.
      if (!session.ended) await loaded.release().catch(() => {});
      throw error;
    }
    return loaded;
  }

  async build(text: string, step = this.prepared.main): Promise<Built> {
    const { session, prepared } = this;
    session.report({
      message: `Building ${step.kernel}${text === prepared.plain || prepared.timing ? '' : ' with probes'}`,
    });
    const startedMs = performance.now();
    const built = await this.compile(text, step.kernel);
    if ('log' in built) {
      const diagnostics = prepared.gpu ? readOclocLog(built.log, prepared.gpu) : parseLog(built.log);
      const unread = diagnostics.some(({ severity }) => severity === 'error')
        ? ''
        : `\n${built.log.trim().slice(0, 2000)}`;
      throw buildError(`${prepared.launch.source} does not build for ${session.device.name}.${unread}`, diagnostics);
    }
    this.#kernels.push(built.id);
    checkKernelFits(step, built.facts, session.hardware);
    return {
      ...built,
      // The simulated driver compiles for the host's CPU, so it cannot know what the GPU's compiler would spill.
      facts: session.device.simulated ? { ...built.facts, spillBytes: undefined } : built.facts,
      graceMs: Math.max(FIRST_LAUNCH_GRACE.leastMs, FIRST_LAUNCH_GRACE.builds * (performance.now() - startedMs)),
    };
  }

  /** One launch on the original inputs, in nanoseconds. */
  async time(kernel: Built | Probed = this.plain, buffers = this.buffers): Promise<number> {
    const recordBytes = 'recordBytes' in kernel && !kernel.share ? kernel.recordBytes : undefined;
    await this.session.call('reset', { buffers, recordBytes });
    const { durationNs } = await this.#launch(kernel, this.prepared.main, { buffers });
    return durationNs;
  }

  /**
   * Times it for comparison with a launch that gives the same outputs. It uses the other's buffers if they hold the
   * same inputs, so that where they lie in memory cannot favour either.
   */
  timerBeside(other: LoadedLaunch): () => Promise<number> {
    const [own, theirs] = [this.prepared, other.prepared];
    const sameInputs = own.setup.length + theirs.setup.length === 0 && isDeepStrictEqual(own.buffers, theirs.buffers);
    return () => this.time(this.plain, sameInputs ? other.buffers : this.buffers);
  }

  /** One plain launch inside queries of some metric groups. */
  async count(groups: string[]): Promise<Launched['counters']> {
    await this.session.call('reset', { buffers: this.buffers });
    return (await this.#launch(this.plain, this.prepared.main, { groups })).counters;
  }

  /** Checks the latest launch against the first. */
  async checkLatest(): Promise<OutputCheck> {
    return this.#judge(await this.session.call('compareLatest', this.buffers));
  }

  /** Checks another launch's outputs against this one's. */
  async compareWith(other: LoadedLaunch): Promise<OutputCheck> {
    return this.#judge(await this.session.call('compareOutputs', { buffers: other.buffers, reference: this.buffers }));
  }

  async checkExpected(): Promise<OutputCheck | undefined> {
    const { expected } = this.prepared;
    if (expected.length === 0) return undefined;
    return this.#judge(await this.session.call('compareExpected', { buffers: this.buffers, expected }));
  }

  release(): Promise<void> {
    return this.session.call('release', { buffers: this.buffers, kernels: this.#kernels.splice(0) });
  }

  async compile(
    text: string,
    kernel: string,
    options = this.prepared.options,
    deadlineMs?: number,
  ): Promise<Omit<Built, 'graceMs'> | { log: string }> {
    const { gpu, spirv } = this.prepared;
    const compiled = gpu && (await compileWithOcloc(this.session.workspace, { text, options, gpu, format: 'spirv' }));
    if (compiled && !compiled.binary) return { log: compiled.log };
    return this.session.call('build', { text, options, kernel, spirv: spirv ?? compiled?.binary }, deadlineMs);
  }

  /** A runner needs it once. One that was given SPIR-V may have no compiler, and reads its buffers back. */
  async #buildOwnKernel(): Promise<void> {
    const { session, prepared } = this;
    const hasLarge = prepared.buffers.some(
      ({ count, type, image }) => !image && count * type.size >= OWN_KERNEL_FROM_BYTES,
    );
    if (!hasLarge || prepared.spirv || session.hasOwnKernel) return;
    const { text, name } = ownKernel(session.hardware.dialect);
    const built = await this.compile(text, name, []);
    if ('log' in built) throw new ZescopeError('environment', `zescope’s own kernel does not build: ${built.log}`);
    await session.call('useOwnKernel', built.id);
    session.hasOwnKernel = true;
  }

  async #setUp(): Promise<void> {
    const { setup, main, plain } = this.prepared;
    if (setup.length === 0) return;
    const kernels = new Map([[main.kernel, this.plain]]);
    for (const step of setup) {
      const kernel = kernels.get(step.kernel) ?? (await this.build(plain, step));
      kernels.set(step.kernel, kernel);
      checkKernelFits(step, kernel.facts, this.session.hardware);
      await this.#launch({ ...kernel }, step);
    }
    await this.session.call('keep', { buffers: this.buffers, as: 'inputs' });
  }

  async #launchFirst(): Promise<void> {
    const { session, prepared } = this;
    session.report({ message: `Launching ${prepared.main.kernel}` });
    const earlier = session.output;
    try {
      this.firstNs = (await this.#launch(this.plain, prepared.main)).durationNs;
      await session.call('keep', { buffers: this.buffers, as: 'outputs' });
    } catch (error) {
      throw withLikelyCause(error, prepared.undefinedBehaviour);
    }
    this.printed = session.output.startsWith(earlier) ? session.output.slice(earlier.length) : session.output;
  }

  async #launch(
    kernel: Built | Probed,
    step: Step,
    { groups, buffers = this.buffers }: { groups?: string[]; buffers?: number } = {},
  ): Promise<Launched> {
    const { session } = this;
    const probed = 'recordBytes' in kernel;
    const share = probed ? kernel.share : undefined;
    const deadlineMs = session.timeoutSeconds * 1000 + kernel.graceMs;
    kernel.graceMs = 0;
    try {
      const request = { kernel: kernel.id, buffers, step, probed, share, groups };
      const launched = await session.call('launch', request, deadlineMs);
      session.announce(step, launched, probed);
      return launched;
    } catch (error) {
      const subject = `The kernel ${step.kernel}${probed ? ', with probes,' : ''}`;
      throw launchFailure(error, subject, this.prepared.buffers, session.timeoutSeconds);
    }
  }

  async #judge(all: Difference[]): Promise<OutputCheck> {
    const differences = all.filter(({ buffer }) => !this.prepared.timing?.buffers.includes(buffer));
    const varying: string[] = [];
    for (
      let tries = 0;
      tries < STABILITY_LAUNCHES && outputCheckOf(differences, varying).verdict === 'different';
      tries++
    ) {
      await this.time();
      const own = await this.session.call('compareLatest', this.buffers);
      varying.push(...own.filter(({ close }) => !close).map(({ buffer }) => buffer));
    }
    return outputCheckOf(differences, varying);
  }
}
