import { ZescopeError, messageOf } from '../../../../shared/base/errors.ts';
import type { KernelDevice, KernelFacts } from '../../../../shared/kernels/device.ts';
import type { ImageShape } from '../../../../shared/kernels/image.ts';
import { unpackIpVersion } from '../../../../shared/kernels/ip-version.ts';
import type { LaunchCounter } from '../../../../shared/kernels/result.ts';
import { normalUnit } from '../../../../shared/counters/aggregation.ts';
import { isSpoilt } from '../../../../shared/counters/query-report.ts';
import { missingIntelTool } from '../../../system/intel-tools.ts';
import { BuildFailure, checkedImage, registersAskedFor } from '../backend.ts';
import type { Backend, BuildRequest, BuiltKernel, DeviceBuffer, Dispatch } from '../backend.ts';
import { openSession, type QueryReport, type Session, type TileDescription } from './addon.ts';
import { formatNumbers, samplerNumbers } from './images.ts';
import { queryFailure } from './query-failure.ts';
import { launchTime, type LaunchTime, type Timestamps } from '../timestamps.ts';

function kernelDevice(tile: TileDescription): KernelDevice {
  return {
    dialect: 'intel',
    extensions: [
      ...(tile.fp16 ? ['cl_khr_fp16'] : []),
      ...(tile.fp64 ? ['cl_khr_fp64'] : []),
      ...(tile.int64Atomics ? ['cl_khr_int64_base_atomics', 'cl_khr_int64_extended_atomics'] : []),
    ],
    deviceId: tile.deviceId,
    ipVersion: unpackIpVersion(tile.ipVersion),
    maxGroupSize: tile.maxGroupSize,
    maxLocalSizes: [tile.maxGroupSizeX, tile.maxGroupSizeY, tile.maxGroupSizeZ],
    maxBufferBytes: tile.maxBufferBytes,
    memoryBytes: tile.memoryBytes,
    localMemoryBytes: tile.localMemoryBytes,
    cores: tile.eus,
    slotsPerCore: tile.threadsPerEu,
    coresPerCluster: tile.eusPerSubslice,
    cyclesPerSecond: tile.clockMhz * 1e6 || undefined,
  };
}

function countersOf(report: QueryReport, group: string, tile: number | null): LaunchCounter[] {
  const invalid = isSpoilt(
    report.map(({ name }) => name),
    report.map(({ value }) => value),
  );
  return report.map(({ name, unit, value }) => ({
    group,
    name,
    unit: normalUnit(unit),
    tile,
    value: invalid ? null : value <= Number.MAX_SAFE_INTEGER ? Number(value) : value,
  }));
}

class LevelZeroBackend implements Backend {
  readonly device: KernelDevice;
  readonly #session: Session;
  readonly #tile: TileDescription;
  readonly #addresses = new WeakMap<DeviceBuffer, [id: number, offset: number]>();
  readonly #images = new WeakMap<DeviceBuffer, number>();

  constructor(session: Session) {
    this.#session = session;
    this.#tile = session.describe();
    this.device = kernelDevice(this.#tile);
  }

  build(request: BuildRequest): BuiltKernel {
    const made = this.#createKernel(request);
    if ('log' in made) throw new BuildFailure(made.log);
    const { id, ...facts } = made;
    const registers = facts.registers || registersAskedFor(request.options);
    return this.#kernel(id, { ...facts, registers, maxGroupSize: facts.maxGroupSize || undefined });
  }

  createBuffer(bytes: number): DeviceBuffer {
    const id = this.#session.createBuffer(bytes);
    return this.#buffer(id, 0, () => this.#session.release(id));
  }

  createImage(shape: ImageShape, bytes: number, label: string): DeviceBuffer {
    const session = this.#session;
    const largest = shape.sizes.map(() => this.#tile[`maxImageSize${shape.sizes.length as 1 | 2 | 3}d`]);
    const id = checkedImage(shape, label, largest, () => session.createImage(shape.sizes, formatNumbers(shape), bytes));
    const image: DeviceBuffer = {
      write: (_, from) => session.writeImage(id, from),
      read: (_, into) => session.readImage(id, into),
      release: () => session.release(id),
    };
    this.#images.set(image, id);
    return image;
  }

  copy(from: DeviceBuffer, to: DeviceBuffer, toOffset: number, bytes: number): void {
    const [target, start] = this.#addresses.get(to)!;
    this.#session.copy(...this.#addresses.get(from)!, target, start + toOffset, bytes);
  }

  close(): void {
    this.#session.close();
  }

  #createKernel({ text, spirv, options, kernel }: BuildRequest): ReturnType<Session['createKernel']> {
    const flags = options.filter((option) => !option.startsWith('-cl-nv-')).join(' ');
    try {
      return this.#session.createKernel(spirv ?? text, flags, kernel);
    } catch (error) {
      // Drivers take OpenCL C only from 25.44 on.
      if (spirv || !/^zeModuleCreate .*(INVALID_ENUMERATION|UNSUPPORTED_)/.test(messageOf(error))) throw error;
      const { message, fix } = missingIntelTool('ocloc');
      throw new ZescopeError('environment', message, { fix });
    }
  }

  #buffer(id: number, start: number, release: () => void): DeviceBuffer {
    const buffer: DeviceBuffer = {
      write: (offset, from) => this.#session.write(id, start + offset, from),
      read: (offset, into) => this.#session.read(id, start + offset, into),
      view: (offset) => this.#buffer(id, start + offset, () => {}),
      release,
    };
    this.#addresses.set(buffer, [id, start]);
    return buffer;
  }

  #kernel(id: number, facts: KernelFacts): BuiltKernel {
    const session = this.#session;
    return {
      facts,
      launch: (dispatch) => this.#timed(session.launch(id, ...this.#prepare(id, dispatch))),
      count: (dispatch, groups) => this.#count(id, dispatch, groups),
      release: () => session.release(id),
    };
  }

  #count(kernel: number, dispatch: Dispatch, groups: string[]): LaunchTime & { counters: LaunchCounter[] } {
    try {
      const { reports, ...stamps } = this.#session.count(kernel, ...this.#prepare(kernel, dispatch), groups);
      const counters = reports.flatMap((report, index) => countersOf(report, groups[index], this.#tile.tile));
      return { ...this.#timed(stamps), counters };
    } catch (error) {
      throw queryFailure(error);
    }
  }

  #timed(stamps: Timestamps): LaunchTime {
    const { ticksPerSecond, timestampBits, kernelTimestampBits } = this.#tile;
    const timer = { ticksPerSecond, timestampBits, kernelTimestampBits };
    return { ...launchTime(stamps, timer), raw: { stamps, timer } };
  }

  /** Sets the arguments, and gives the sizes as Level Zero takes them. */
  #prepare(kernel: number, { args, global, local }: Dispatch): [groupCount: number[], groupSize: number[]] {
    args.forEach((argument, index) => {
      if ('value' in argument) this.#session.setValue(kernel, index, argument.value);
      else if ('localBytes' in argument) this.#session.setLocal(kernel, index, argument.localBytes);
      else if ('sampler' in argument) this.#session.setSampler(kernel, index, samplerNumbers(argument.sampler));
      else if (this.#images.has(argument.buffer))
        this.#session.setImage(kernel, index, this.#images.get(argument.buffer)!);
      else this.#session.setBuffer(kernel, index, ...this.#addresses.get(argument.buffer)!);
    });
    const groupSize = [0, 1, 2].map((axis) => local[axis] ?? 1);
    return [groupSize.map((size, axis) => (global[axis] ?? 1) / size), groupSize];
  }
}

/** Runs kernels on the first visible tile of a card. Counting needs ZET_ENABLE_METRICS=1 in this process. */
export function openLevelZeroBackend(uuid: string): Backend {
  return new LevelZeroBackend(openSession(uuid));
}
