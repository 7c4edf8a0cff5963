import { rmSync } from 'node:fs';
import { ZescopeError } from '../../../../shared/base/errors.ts';
import type { KernelDevice, KernelFacts } from '../../../../shared/kernels/device.ts';
import type { ImageShape } from '../../../../shared/kernels/image.ts';
import {
  BuildFailure,
  checkedImage,
  registersAskedFor,
  type Backend,
  type BuildRequest,
  type BuiltKernel,
  type DeviceBuffer,
  type KernelArgument,
} from '../backend.ts';
import { NVIDIA_CACHE, numberIn, openCl, type Queue, type RawArgument } from './addon.ts';
import { listOpenClDevices } from './devices.ts';
import { formatNumbers, samplerNumbers } from './images.ts';

/** The CL_KERNEL_… constants of CL/cl.h and CL/cl_ext.h. */
const KERNEL_PROPERTY = {
  maxGroupSize: 0x11b0,
  localBytes: 0x11b2,
  sizeMultiple: 0x11b3,
  privateBytes: 0x11b4,
  intelSpillBytes: 0x4109,
  intelRegisters: 0x425b,
};

/** CL_DEVICE_IMAGE2D_MAX_WIDTH and the like, for one, two and three dimensions. */
const LARGEST_IMAGE = [[0x1011], [0x1011, 0x1012], [0x1013, 0x1014, 0x1015]];
const IL_VERSION = 0x105b;

class OpenClMemory implements DeviceBuffer {
  constructor(
    readonly queue: Queue,
    readonly id: number,
  ) {}

  write(offset: number, from: Uint8Array): void {
    this.queue.write(this.id, offset, from);
  }

  read(offset: number, into: Uint8Array): void {
    this.queue.read(this.id, offset, into);
  }

  release(): void {
    this.queue.release(this.id);
  }
}

class OpenClBuffer extends OpenClMemory {
  view(offset: number, bytes: number): DeviceBuffer {
    return new OpenClBuffer(this.queue, this.queue.createView(this.id, offset, bytes));
  }
}

function rawArgument(argument: KernelArgument): RawArgument {
  if ('value' in argument) return argument.value;
  if ('sampler' in argument) return { sampler: samplerNumbers(argument.sampler) };
  return 'buffer' in argument ? { buffer: (argument.buffer as OpenClMemory).id } : argument;
}

/** What -cl-nv-verbose makes NVIDIA's assembler say of a kernel. */
function readAssemblerReport(log: string, kernel: string): KernelFacts {
  const section = log.split('Compiling entry function ').find((part) => part.startsWith(`'${kernel}'`)) ?? '';
  const [registers, spillBytes, stackBytes] = [
    /Used (\d+) registers/,
    /(\d+) bytes spill stores/,
    /(\d+) bytes stack frame/,
  ]
    .map((pattern) => pattern.exec(section)?.[1])
    .map((digits) => (digits === undefined ? undefined : Number(digits)));
  if (!registers) return {};
  // The stack holds the spills and whatever variables are not in registers.
  return {
    registers,
    spillBytes,
    ...(stackBytes !== undefined && { privateBytes: Math.max(0, stackBytes - (spillBytes ?? 0)) }),
  };
}

class OpenClBackend implements Backend {
  constructor(
    readonly device: KernelDevice,
    readonly queue: Queue,
    readonly property: (name: number) => Buffer,
  ) {}

  build({ text, spirv, options, kernel: name }: BuildRequest): BuiltKernel {
    const { queue, device } = this;
    if (spirv && !this.property(IL_VERSION).includes('SPIR-V')) {
      throw new ZescopeError('environment', 'This device’s OpenCL driver does not take SPIR-V.', {
        fix: 'Intel’s GPUs and Intel’s CPU runtime do, and so does the simulated GPU: --simulate arc.',
      });
    }
    if (device.dialect === 'nvidia') rmSync(NVIDIA_CACHE, { recursive: true, force: true });
    const verbose = device.dialect === 'nvidia' ? ['-cl-nv-verbose'] : [];
    const { kernel, log } = queue.build(spirv ?? text, [...new Set([...options, ...verbose])].join(' '), name);
    if (kernel === undefined) throw new BuildFailure(log);
    const fact = (property: keyof typeof KERNEL_PROPERTY): number | undefined =>
      numberIn(queue.kernelInfo(kernel, KERNEL_PROPERTY[property]));
    const localBytes = fact('localBytes');
    const facts: KernelFacts = {
      // NVIDIA's driver counts one byte more than the kernel has.
      localBytes: device.dialect === 'nvidia' ? localBytes && localBytes & ~1 : localBytes,
      // NVIDIA's driver says 256 of kernels that run with more, and PoCL makes up its other answers.
      ...(device.dialect !== 'nvidia' && { maxGroupSize: fact('maxGroupSize') }),
      ...(device.dialect !== 'cpu' && { simdWidth: fact('sizeMultiple'), privateBytes: fact('privateBytes') }),
      ...(device.dialect === 'intel' && {
        spillBytes: fact('intelSpillBytes'),
        registers: fact('intelRegisters') ?? registersAskedFor(options),
      }),
      ...readAssemblerReport(log, name),
    };
    return {
      facts,
      launch: ({ args, global, local }) => ({ durationNs: queue.launch(kernel, args.map(rawArgument), global, local) }),
      release: () => queue.release(kernel),
    };
  }

  createBuffer(bytes: number, label = 'buffer'): DeviceBuffer {
    return new OpenClBuffer(this.queue, this.queue.createBuffer(bytes, label));
  }

  createImage(image: ImageShape, bytes: number, label: string): DeviceBuffer {
    const largest = LARGEST_IMAGE[image.sizes.length - 1].map((name) => numberIn(this.property(name)) ?? 0);
    const create = (): number => this.queue.createImage(image.sizes, ...formatNumbers(image), bytes);
    return new OpenClMemory(this.queue, checkedImage(image, label, largest, create));
  }

  copy(from: DeviceBuffer, to: DeviceBuffer, toOffset: number, bytes: number): void {
    this.queue.copy((from as OpenClMemory).id, (to as OpenClMemory).id, toOffset, bytes);
  }

  /** The queue goes with the process. */
  close(): void {}
}

export function openOpenClBackend(uuid: string): Backend {
  const found = listOpenClDevices().find(({ listing }) => listing.uuid === uuid);
  if (!found) throw new ZescopeError('environment', `OpenCL no longer lists the device ${uuid}.`);
  const { index } = found.device;
  return new OpenClBackend(found.device.describe(), new (openCl().Queue)(index), (name) =>
    openCl().deviceProperty(index, name),
  );
}
