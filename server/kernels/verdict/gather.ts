// The evidence that takes longer than a run: the instruction mix, the assembly and the device's ceilings.
import os from 'node:os';
import { mixRequest } from '../../../shared/api/mix.ts';
import { messageOf } from '../../../shared/base/errors.ts';
import { sumOf } from '../../../shared/base/numbers.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import { ABOVE_THE_ROOF, type CeilingName, type DeviceCeilings } from '../../../shared/kernels/ceilings.ts';
import type { IsaKernel } from '../../../shared/kernels/isa/listing.ts';
import type { Launch } from '../../../shared/kernels/launch.ts';
import { subGroupWidths, type MixResult } from '../../../shared/kernels/mix/result.ts';
import type { RunResult } from '../../../shared/kernels/result.ts';
import type { Gathered } from '../../../shared/kernels/verdict/run-verdict.ts';
import { runsKernelsOnCpu } from '../../../shared/model/device.ts';
import type { App } from '../../app/app.ts';
import { compileIsa } from '../isa/compile-isa.ts';
import { declaredIn } from '../isa/private-arrays.ts';
import { ceilingsOf } from '../mix/kept-ceilings.ts';
import { modelMix } from '../mix/model-mix.ts';
import type { PreparedLaunch } from '../run/prepare.ts';
import type { DeviceSession } from '../run/session.ts';
import { outline } from '../source/outline.ts';

/** A fifth of `mix`'s own sample ranks the findings as well. The interpreter needs its own copy of the buffers. */
const MIX_BUDGET = { instructionBudget: 20, timeoutSeconds: 10, bufferBytes: 2 ** 32 };
const WARP = { width: 32, banks: 32 } as const;
/** With fewer cores, the mix would take them from the run's own compilers and delay its first picture. */
const CORES_TO_SPARE = 4;
/** The devices whose ceiling was measured again. Once is enough, as the mix also counts FLOPs that a compiler removes. */
const rechecked = new Set<string>();

export const failedWith = (error: unknown): string => `failed: ${messageOf(error).split('\n')[0].replace(/\.$/, '')}`;

type Part<Value> = { value: Value; lacking?: undefined } | { value?: undefined; lacking: string };

export class Gathering {
  readonly #stop = new AbortController();
  #early?: Promise<Part<MixResult>>;

  constructor(
    readonly app: App,
    readonly session: DeviceSession,
    readonly prepared: PreparedLaunch,
    /** With its data. */
    readonly launch: Launch,
  ) {}

  /** Starts the mix beside the run, where it can disturb neither the timing nor the first picture. */
  start(): void {
    if (!runsKernelsOnCpu(this.session.device) && os.availableParallelism() >= CORES_TO_SPARE)
      this.#early = this.#mix();
  }

  /** Ends whatever is still going on. */
  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#early;
  }

  /** Never throws: what fails is given as lacking, with the reason. */
  async finish(run: RunResult): Promise<Gathered> {
    const { session, prepared } = this;
    const isOnCpu = runsKernelsOnCpu(session.device);
    session.report({ message: 'Counting instructions' });
    const ahead = isOnCpu ? undefined : this.#ceilings(['fp32', 'memory', 'local']);
    const [mix, isa] = await Promise.all([this.#mixAt(run.facts.simdWidth), this.#assembly(run)]);
    const first = await ahead;
    // A CPU's ceilings are measured with nothing else going on, and only if there are counts to hold against them.
    const ceilings = mix.value && !first?.lacking ? await this.#ceilingsFor(run, mix.value) : first;
    const hasArrays = run.facts.privateBytes && !prepared.spirv;
    return {
      mix: mix.value,
      isa: isa?.value,
      ceilings: ceilings?.value,
      privateArrays: hasArrays ? declaredIn(outline(prepared.plain), run.kernel, this.launch.source) : undefined,
      lacking: { mix: mix.lacking, isa: isa?.lacking, ceilings: ceilings?.lacking },
    };
  }

  async #attempt<Value>(work: () => Promise<Value>): Promise<Part<Value>> {
    try {
      this.session.context.signal.throwIfAborted();
      return { value: await work() };
    } catch (error) {
      if (this.session.context.signal.aborted) return { lacking: 'was cancelled' };
      return { lacking: failedWith(error) };
    }
  }

  get #job(): Parameters<typeof modelMix>[1] {
    const { user, signal } = this.session.context;
    return { app: this.app, user, signal: AbortSignal.any([signal, this.#stop.signal]), report: () => {} };
  }

  async #mix(lanes?: number): Promise<Part<MixResult>> {
    const { session, prepared } = this;
    const { bufferBytes, ...budget } = MIX_BUDGET;
    if (prepared.spirv) return { lacking: 'takes OpenCL C, and not SPIR-V' };
    if (sumOf(prepared.buffers, ({ count, type }) => count * type.size) > bufferBytes)
      return { lacking: `a run leaves out for buffers of more than ${formatBytes(bufferBytes)}` };
    const { kernel, global, local } = prepared.main;
    const shape = session.hardware.dialect === 'nvidia' ? WARP : { width: subGroupWidths.find((one) => one === lanes) };
    // The sizes are those that ran: the mix might choose another local size.
    const launch = { ...this.launch, kernel, global, local };
    return this.#attempt(() => {
      const request = mixRequest.parse({ launch, device: session.device.uuid, ...shape, ...budget });
      return modelMix(request, this.#job);
    });
  }

  async #mixAt(lanes?: number): Promise<Part<MixResult>> {
    const early = await this.#early;
    return early && (!early.value || !lanes || early.value.width === lanes) ? early : this.#mix(lanes);
  }

  /** A real driver says whether there are spills or private memory, so the assembly is only needed for their lines. */
  async #assembly({ facts, kernel }: RunResult): Promise<Part<IsaKernel> | undefined> {
    const { device, hardware } = this.session;
    if (hardware.dialect !== 'intel' || !(device.simulated || facts.spillBytes || facts.privateBytes)) return undefined;
    const request = { ...this.launch, kernel, device: device.uuid };
    return this.#attempt(async () => (await compileIsa(request, this.#job)).kernels[0]);
  }

  #ceilings(names: CeilingName[], again?: CeilingName[]): Promise<Part<DeviceCeilings>> {
    return this.#attempt(() => ceilingsOf(this.app, this.session, names, again));
  }

  async #ceilingsFor({ time }: RunResult, { stats }: MixResult): Promise<Part<DeviceCeilings>> {
    const names: CeilingName[] = ['fp32', 'memory', ...(stats.flops_fp64 > 0 ? (['fp64'] as const) : [])];
    const known = await this.#ceilings(names);
    const reached = (stats.flops_fp32 * 1e9) / time.medianNs;
    const { uuid } = this.session.device;
    if (reached <= ABOVE_THE_ROOF * (known.value?.fp32 ?? Infinity) || rechecked.has(uuid)) return known;
    // The ceiling may have been measured beside other work.
    rechecked.add(uuid);
    return this.#ceilings(names, ['fp32']);
  }
}
