import { createHash } from 'node:crypto';
import type { Dialect, KernelDevice } from '../../../../shared/kernels/device.ts';
import { unpackIpVersion } from '../../../../shared/kernels/ip-version.ts';
import type { ListedDevice } from '../../../devices/driver.ts';
import { numberIn, openCl } from './addon.ts';

/** The CL_DEVICE_… constants of CL/cl.h and CL/cl_ext.h. */
const PROPERTY = {
  type: 0x1000,
  vendorId: 0x1001,
  computeUnits: 0x1002,
  maxGroupSize: 0x1004,
  maxLocalSizes: 0x1005,
  clockMHz: 0x100c,
  maxBufferBytes: 0x1010,
  memoryBytes: 0x101f,
  localMemoryBytes: 0x1023,
  name: 0x102b,
  vendor: 0x102c,
  driver: 0x102d,
  version: 0x102f,
  extensions: 0x1030,
  uuid: 0x106a,
  features: 0x106f,
  nvidiaMajor: 0x4000,
  nvidiaMinor: 0x4001,
  pciBusInfo: 0x410f,
  intelIpVersion: 0x4250,
  intelEusPerSubslice: 0x4254,
  intelThreadsPerEu: 0x4255,
} as const;
const [CPU_TYPE, INTEL, NVIDIA] = [2, 0x8086, 0x10de];
const RUNTIME_NAMES = { intel: 'Intel CPU runtime', pocl: 'PoCL' };

/** By compute capability: the warps, work-groups and KiB of shared memory that an SM holds. OpenCL does not say. */
const NVIDIA_SM: Record<string, number[] | undefined> = {
  '6.0': [64, 32, 64],
  '6.1': [64, 32, 96],
  '7.0': [64, 32, 96],
  '7.5': [32, 16, 64],
  '8.0': [64, 32, 164],
  '8.6': [48, 16, 100],
  '8.9': [48, 24, 100],
  '9.0': [64, 32, 228],
};

class OpenClDevice {
  constructor(readonly index: number) {}

  bytes(property: keyof typeof PROPERTY): Buffer {
    return openCl().deviceProperty(this.index, PROPERTY[property]);
  }

  text(property: keyof typeof PROPERTY): string {
    return this.bytes(property).toString().replaceAll('\0', '').trim();
  }

  number(property: keyof typeof PROPERTY): number {
    return numberIn(this.bytes(property)) ?? 0;
  }

  get cpuRuntime(): KernelDevice['cpuRuntime'] {
    if (!(this.number('type') & CPU_TYPE)) return undefined;
    if (/pocl/i.test(this.text('version'))) return 'pocl';
    return this.text('extensions').includes('cl_intel_vec_len_hint') ? 'intel' : undefined;
  }

  get dialect(): Dialect {
    if (this.number('type') & CPU_TYPE) return this.cpuRuntime ? 'cpu' : 'generic';
    const vendor = this.number('vendorId');
    return vendor === INTEL ? 'intel' : vendor === NVIDIA ? 'nvidia' : 'generic';
  }

  #ofItsKind(): Partial<KernelDevice> {
    if (this.dialect === 'cpu')
      return { cpuRuntime: this.cpuRuntime, slotsPerCore: 1, cyclesPerSecond: openCl().cpuCounterRate() };
    if (this.dialect === 'intel') {
      return {
        ipVersion: unpackIpVersion(this.number('intelIpVersion')),
        slotsPerCore: numberIn(this.bytes('intelThreadsPerEu')),
        coresPerCluster: numberIn(this.bytes('intelEusPerSubslice')),
      };
    }
    const sm = NVIDIA_SM[`${this.number('nvidiaMajor')}.${this.number('nvidiaMinor')}`];
    if (!sm) return {};
    return {
      slotsPerCore: sm[0],
      groupsPerCluster: sm[1],
      localMemoryPerClusterBytes: sm[2] * 1024,
      registersPerCore: 65_536,
    };
  }

  describe(): KernelDevice {
    const localSizes = this.bytes('maxLocalSizes');
    return {
      dialect: this.dialect,
      extensions: this.text('extensions').split(/\s+/),
      // Each name lies in a field of its own, after a binary version number.
      features:
        this.bytes('features')
          .toString('latin1')
          .match(/__opencl_c_\w+/g) ?? undefined,
      maxGroupSize: this.number('maxGroupSize'),
      maxLocalSizes: [0, 8, 16].map((at) => numberIn(localSizes.subarray(at, at + 8)) ?? 1),
      maxBufferBytes: this.number('maxBufferBytes'),
      memoryBytes: this.number('memoryBytes'),
      localMemoryBytes: this.number('localMemoryBytes'),
      cores: this.number('computeUnits'),
      cyclesPerSecond: this.number('clockMHz') * 1e6 || undefined,
      ...this.#ofItsKind(),
    };
  }
}

/** Its own, by which Level Zero and NVML know it too, or else one made from its name and place. */
function uuidOf(device: OpenClDevice): string {
  // Level Zero's UUIDs are written last byte first.
  const own = device.dialect === 'intel' ? device.bytes('uuid').reverse() : device.bytes('uuid');
  const bytes = own.some(Boolean)
    ? own
    : createHash('sha256')
        .update(`${device.text('name')} ${device.index}`)
        .digest();
  return bytes.toString('hex', 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** From cl_khr_pci_bus_info: the domain, bus, device and function, in 32 bits each. */
function pciAddressOf(device: OpenClDevice): string | undefined {
  const info = device.bytes('pciBusInfo');
  if (info.length < 16 || device.number('type') & CPU_TYPE) return undefined;
  const hex = (at: number, digits: number): string => info.readUInt32LE(at).toString(16).padStart(digits, '0');
  return `${hex(0, 4)}:${hex(4, 2)}:${hex(8, 2)}.${hex(12, 1)}`;
}

export function listOpenClDevices(): { device: OpenClDevice; listing: ListedDevice }[] {
  const devices = Array.from({ length: openCl().deviceCount() }, (_, index) => new OpenClDevice(index));
  const cpus = devices.filter((device) => device.number('type') & CPU_TYPE);
  // Intel's runtime has sub-groups and half, which most builds of PoCL lack.
  const cpu =
    cpus.find(({ cpuRuntime }) => cpuRuntime === 'intel') ?? cpus.find(({ cpuRuntime }) => cpuRuntime) ?? cpus[0];
  // With no UUID or address, an Intel GPU would be listed twice: here, and by Level Zero.
  const known = devices.filter(
    (device) => device.dialect !== 'intel' || device.bytes('uuid').some(Boolean) || pciAddressOf(device),
  );
  return known
    .filter((device) => device === cpu || !device.cpuRuntime)
    .map((device) => ({
      device,
      listing: {
        uuid: device === cpu ? 'cpu' : uuidOf(device),
        pciAddress: pciAddressOf(device),
        name: device.text('name').replace(/^(pthread|cpu)-[\w-]*?-(?=[A-Z])/, ''),
        kind: device === cpu ? 'cpu' : device.dialect === 'nvidia' ? 'nvidia' : 'opencl',
        vendor: device.text('vendor'),
        driver: `${device.cpuRuntime ? RUNTIME_NAMES[device.cpuRuntime] : 'OpenCL'} ${device.text('driver')}`,
        simulated: false,
        tiles: 1,
        offers: { kernels: true },
      },
    }));
}
