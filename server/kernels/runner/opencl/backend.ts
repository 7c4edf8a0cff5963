import { ZescopeError } from '../../../../shared/base/errors.ts';
import type { KernelDevice, KernelFacts } from '../../../../shared/kernels/device.ts';
import {
  BuildFailure,
  registersAskedFor,
  type Backend,
  type BuildRequest,
  type BuiltKernel,
  type DeviceBuffer,
  type KernelArgument,
} from '../backend.ts';
import { numberIn, openCl, type Queue, type RawArgument } from './addon.ts';
import { listOpenClDevices } from './devices.ts';

/** The CL_KERNEL_… constants of CL/cl.h and CL/cl_ext.h. */
const KERNEL_PROPERTY = {
  maxGroupSize: 0x11b0,
  localBytes: 0x11b2,
  sizeMultiple: 0x11b3,
  privateBytes: 0x11b4,
  intelSpillBytes: 0x4109,
  intelRegisters: 0x425b,
};

class OpenClBuffer implements DeviceBuffer {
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

  view(offset: number, bytes: number): DeviceBuffer {
    return new OpenClBuffer(this.queue, this.queue.createView(this.id, offset, bytes));
  }

  release(): void {
    this.queue.release(this.id);
  }
}

function rawArgument(argument: KernelArgument): RawArgument {
  if ('value' in argument) return argument.value;
  return 'buffer' in argument ? { buffer: (argument.buffer as OpenClBuffer).id } : argument;
}

/** What -cl-nv-verbose makes NVIDIA's assembler say of a kernel. */
function readAssemblerReport(log: string, kernel: string): KernelFacts {
  const section = log.split('Compiling entry function ').find((part) => part.startsWith(`'${kernel}'`)) ?? '';
  const [registers, spillBytes] = [/Used (\d+) registers/, /(\d+) bytes spill stores/].map(
    (pattern) => pattern.exec(section)?.[1],
  );
  return registers ? { registers: Number(registers), spillBytes: spillBytes ? Number(spillBytes) : undefined } : {};
}

class OpenClBackend implements Backend {
  constructor(
    readonly device: KernelDevice,
    readonly queue: Queue,
  ) {}

  build({ text, options, kernel: name }: BuildRequest): BuiltKernel {
    const { queue, device } = this;
    const verbose = device.dialect === 'nvidia' ? ['-cl-nv-verbose'] : [];
    const { kernel, log } = queue.build(text, [...new Set([...options, ...verbose])].join(' '), name);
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

  /** The queue goes with the process. */
  close(): void {}
}

export function openOpenClBackend(uuid: string): Backend {
  const found = listOpenClDevices().find(({ listing }) => listing.uuid === uuid);
  if (!found) throw new ZescopeError('environment', `OpenCL no longer lists the device ${uuid}.`);
  return new OpenClBackend(found.device.describe(), new (openCl().Queue)(found.device.index));
}
