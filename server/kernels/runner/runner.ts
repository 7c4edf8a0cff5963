// The runner's side of a job. It holds the device, the built kernels and the buffers; the server decides what runs.
import type { KernelDevice, KernelFacts } from '../../../shared/kernels/device.ts';
import type { BufferSummary, LaunchCounter } from '../../../shared/kernels/result.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { Device } from '../../../shared/model/device.ts';
import { nowNs } from '../../system/clock.ts';
import type { ListedDevice } from '../../devices/driver.ts';
import { openLevelZeroBackend } from './level-zero/backend.ts';
import { openOpenClBackend } from './opencl/backend.ts';
import { listOpenClDevices } from './opencl/devices.ts';
import type { Step } from '../arguments/bind.ts';
import type { BufferPlan } from '../arguments/buffers.ts';
import { readBy } from '../arguments/contents.ts';
import { groupCycles, keepQuickest } from './group-cycles.ts';
import { firstContents } from '../arguments/fill.ts';
import {
  BuildFailure,
  type Backend,
  type BuildRequest,
  type BuiltKernel,
  type DeviceBuffer,
  type KernelArgument,
} from './backend.ts';
import { difference, summarize, type Difference } from './values.ts';
import { DeviceMemory } from './device-memory.ts';
import { GuardedBuffer, type State } from './guarded-buffer.ts';
import type { LaunchTime } from './timestamps.ts';

export interface LaunchRequest {
  /** The numbers that `build` and `allocate` gave. */
  kernel: number;
  buffers: number;
  step: Step;
  /** Whether it takes the probes' records as a last argument. */
  probed?: boolean;
  /** The share of the work-groups to record, which it takes after the records. */
  share?: number;
  /** Metric groups to query. */
  groups?: string[];
}

export interface Launched extends LaunchTime {
  startNs: bigint;
  durationNs: number;
  counters?: LaunchCounter[];
}

/** A launch of at most this long may be made again, to get outputs that were not kept. */
const REPEATABLE_NS = 1e9;
const UNREADABLE = { changed: false, sum: NaN, min: null, max: null };

const differenceOf = ({ name, type }: BufferPlan, actual: State, reference: State): Difference | [] =>
  actual.digest === reference.digest ? [] : (difference(name, type, actual.contents, reference.contents) ?? []);

export class Runner {
  #backend!: Backend;
  #memory!: DeviceMemory;
  readonly #kernels: (BuiltKernel | undefined)[] = [];
  readonly #sets: GuardedBuffer[][] = [];
  #records?: { buffer: DeviceBuffer; bytes: number };
  readonly #quickest: Float64Array[] = [];
  #latest?: { request: LaunchRequest; durationNs: number };
  /** For each set of buffers, the launch that gave its outputs. */
  readonly #origins: LaunchRequest[] = [];

  devices(_: null): ListedDevice[] {
    return listOpenClDevices().map(({ listing }) => listing);
  }

  open({ kind, uuid }: Pick<Device, 'kind' | 'uuid'>): KernelDevice {
    this.#backend = kind === 'level-zero' ? openLevelZeroBackend(uuid) : openOpenClBackend(uuid);
    this.#memory = new DeviceMemory(this.#backend);
    return this.#backend.device;
  }

  build(request: BuildRequest): { id: number; facts: KernelFacts } | { log: string } {
    try {
      const kernel = this.#backend.build(request);
      return { id: this.#kernels.push(kernel) - 1, facts: kernel.facts };
    } catch (error) {
      if (error instanceof BuildFailure) return { log: error.log };
      throw error;
    }
  }

  /** Takes a build of `ownKernel`, so that large buffers need not be read back to be compared. */
  useOwnKernel(kernel: number): void {
    this.#memory.ownKernel = this.#kernels[kernel];
  }

  allocate(plans: BufferPlan[]): number {
    return this.#sets.push(plans.map((plan, position) => new GuardedBuffer(this.#memory, plan, position))) - 1;
  }

  /** Makes ready for a launch: inputs as they first were, and if it is probed, empty records of this size. */
  reset({ buffers, recordBytes }: { buffers: number; recordBytes?: number }): void {
    this.#latest = undefined;
    if (recordBytes !== undefined) {
      if (this.#records?.bytes !== recordBytes) {
        this.#records?.buffer.release();
        // The next line can throw.
        this.#records = undefined;
        this.#records = { buffer: this.#backend.createBuffer(recordBytes), bytes: recordBytes };
      }
      this.#memory.repeat(this.#records.buffer, recordBytes, new Uint8Array(1));
    }
    for (const buffer of this.#sets[buffers]) buffer.restore();
  }

  launch(request: LaunchRequest): Launched {
    const { kernel: id, buffers, step, probed, share, groups } = request;
    const kernel = this.#kernels[id]!;
    const args = step.args.map((one): KernelArgument =>
      'buffer' in one ? { buffer: this.#buffer(buffers, one.buffer).argument } : one,
    );
    if (probed) args.push({ buffer: this.#records!.buffer });
    if (share !== undefined) args.push({ value: new Uint8Array(Uint32Array.of(share).buffer) });
    const dispatch = { ...step, args };
    const calledNs = nowNs();
    const result = groups ? kernel.count?.(dispatch, groups) : kernel.launch(dispatch);
    const returnedNs = nowNs();
    if (!result) throw new ZescopeError('environment', 'This device cannot measure counters around a launch.');
    const durationNs = result.durationNs ?? Number(returnedNs - calledNs);
    this.#latest = { request, durationNs };
    return { ...result, durationNs, startNs: result.startNs ?? returnedNs - BigInt(Math.round(durationNs)) };
  }

  /** Throws if a launch wrote out of bounds. Otherwise the contents become the inputs or the outputs. */
  keep({ buffers, as }: { buffers: number; as: 'inputs' | 'outputs' }): void {
    for (const buffer of this.#sets[buffers]) buffer.checkGuards();
    if (as === 'inputs') return this.#sets[buffers].forEach((buffer) => buffer.keepAsInput());
    const { request, durationNs } = this.#latest!;
    this.#origins[buffers] = request;
    const set = this.#sets[buffers];
    for (const buffer of set) buffer.keepAsOutput(durationNs <= REPEATABLE_NS);
    // All outputs must be of one launch, since the next may order its results otherwise.
    if (set.some(({ changed, output }) => changed && !output.isFleeting))
      for (const one of set) if (one.output.isFleeting) one.output = one.kept({ ...one.output, isFleeting: false });
  }

  summarize(buffers: number): Record<string, BufferSummary> {
    this.#regainOutputs(buffers);
    return Object.fromEntries(
      this.#sets[buffers].map(({ plan, output, changed, holdsData }) => [
        plan.name,
        { ...summarize(output.contents, plan.type), image: plan.image, changed, ...(!holdsData && UNREADABLE) },
      ]),
    );
  }

  /** The latest launch against the kept outputs. */
  compareLatest(buffers: number): Difference[] {
    const unlike = this.#sets[buffers]
      .map((buffer) => ({ buffer, state: buffer.latest() }))
      .filter(({ buffer, state }) => state.digest !== buffer.output.digest);
    if (unlike.some(({ buffer }) => buffer.output.isFleeting)) {
      for (const one of unlike) one.state = one.buffer.kept(one.state);
      this.#repeatOrigin(buffers);
    }
    const differences = unlike.flatMap(({ buffer, state }) => differenceOf(buffer.plan, state, buffer.output));
    for (const { state } of unlike) if (state.copy) this.#memory.release(state.copy);
    return differences;
  }

  /** A reset skips the buffers that the first launch left as they were, unless this has shown them changed. */
  noteChanges({ buffers, names }: { buffers: number; names: string[] }): void {
    for (const name of names) this.#buffer(buffers, name).latest();
  }

  /** Two launches' kept outputs. An input that neither changes is no output, and may differ. */
  compareOutputs({ buffers, reference }: { buffers: number; reference: number }): Difference[] {
    const digests = new Set(this.#sets[buffers].map(({ plan, output }) => plan.name + output.digest));
    if (this.#sets[reference].some(({ plan, output }) => !digests.has(plan.name + output.digest)))
      for (const set of [buffers, reference]) this.#regainOutputs(set);
    return this.#sets[reference].flatMap(({ plan, output, changed }) => {
      const { name } = plan;
      const other = this.#sets[buffers].find((buffer) => buffer.plan.name === name);
      if (!other)
        return changed ? { buffer: name, close: false, description: `only one of the launches has ${name}` } : [];
      return changed || other.changed ? differenceOf(plan, other.output, output) : [];
    });
  }

  compareExpected({ buffers, expected }: { buffers: number; expected: BufferPlan[] }): Difference[] {
    this.#regainOutputs(buffers);
    return expected.flatMap(
      (plan) =>
        difference(plan.name, plan.type, this.#buffer(buffers, plan.name).output.contents, firstContents(plan)) ?? [],
    );
  }

  read({ buffers, name, latest }: { buffers: number; name: string; latest: boolean }): Uint8Array {
    const buffer = this.#buffer(buffers, name);
    if (!latest) this.#regainOutputs(buffers);
    const { contents } = latest ? buffer.latest() : buffer.output;
    return contents.piece(0, contents.size);
  }

  readRecords(_: null): Uint8Array {
    const bytes = new Uint8Array(this.#records!.bytes);
    this.#records!.buffer.read(0, bytes);
    return bytes;
  }

  /** Notes how long each work-group took in the latest launch, if that is its quickest among those of this `order`. */
  noteGroupCycles({ order, regions, groups }: { order: number; regions: number; groups: number }): void {
    const { buffer, bytes } = this.#records!;
    const records = readBy(bytes, (offset, into) => buffer.read(offset, into));
    keepQuickest(
      (this.#quickest[order] ??= new Float64Array(groups).fill(Infinity)),
      groupCycles(records, regions, groups),
    );
  }

  /** For each order, what has been noted. It is far less to send than the records. */
  takeGroupCycles(_: null): Float64Array[] {
    return this.#quickest.splice(0);
  }

  release({ buffers, kernels }: { buffers: number; kernels: number[] }): void {
    for (const buffer of this.#sets[buffers].splice(0)) buffer.release();
    for (const kernel of kernels) {
      this.#kernels[kernel]?.release();
      this.#kernels[kernel] = undefined;
    }
  }

  close(_: null): void {
    for (const buffer of this.#sets.flat()) buffer.release();
    for (const kernel of this.#kernels) kernel?.release();
    this.#records?.buffer.release();
    this.#backend.close();
  }

  /** Brings back the outputs that were not kept, unless the buffers still hold them. */
  #regainOutputs(buffers: number): void {
    const isLacking = this.#sets[buffers].some(({ output }) => output.isFleeting);
    if (isLacking && this.#latest?.request !== this.#origins[buffers]) this.#repeatOrigin(buffers);
  }

  #repeatOrigin(buffers: number): void {
    this.reset({ buffers });
    this.launch(this.#origins[buffers]);
  }

  #buffer(buffers: number, name: string): GuardedBuffer {
    return this.#sets[buffers].find(({ plan }) => plan.name === name)!;
  }
}
