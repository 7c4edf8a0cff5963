import type { Missing } from './reading.ts';

export type DeviceKind = 'level-zero' | 'nvidia' | 'opencl' | 'cpu';
export type Capability = 'counters' | 'telemetry' | 'kernels';

/** A card, or the CPU. Tiles are parts of a device, whatever hierarchy the driver lists them in. */
export interface Device {
  /** Its place in this list. Only `uuid` is an identity. */
  index: number;
  /** The CPU's is `cpu`. */
  uuid: string;
  /** Other ids that mean it: those of libraries that know it by another UUID, which stored data may hold. */
  aliases?: string[];
  /** Such as `0000:03:00.0`. */
  pciAddress?: string;
  name: string;
  kind: DeviceKind;
  vendor: string;
  driver: string;
  simulated: boolean;
  /** How many tiles it has: 1 for an undivided device, whose series have the tile `null`. */
  tiles: number;
  /** What it cannot do, and why. A capability that is not listed works. */
  unavailable: Partial<Record<Capability, Missing>>;
}

export const hasId = ({ uuid, aliases }: Pick<Device, 'uuid' | 'aliases'>, id: string | undefined): boolean =>
  id !== undefined && (id === uuid || aliases?.includes(id) === true);

/** The simulated driver executes kernels on the host's cores, so they have a CPU's speed, caches and one counter. */
export const runsKernelsOnCpu = ({ kind, simulated }: Device): boolean => kind === 'cpu' || simulated;
