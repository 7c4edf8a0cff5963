/** Which intrinsics a device's compiler has: Intel's own, inline PTX, a CPU's counter, or none. */
export type Dialect = 'intel' | 'nvidia' | 'cpu' | 'generic';

/** A device as kernels meet it. What its driver does not say is left out. */
export interface KernelDevice {
  dialect: Dialect;
  /** What runs kernels on a CPU. */
  cpuRuntime?: 'intel' | 'pocl';
  /** OpenCL's names, such as `cl_khr_fp64`. Level Zero states only a few, and a run's result has its compiler's. */
  extensions: string[];
  /** Those of OpenCL C 3.0, such as `__opencl_c_subgroups`. */
  features?: string[];
  /** The PCI device id of a Level Zero GPU, by which ocloc is asked about it. */
  deviceId?: number;
  /** An Intel GPU's design, such as 20.1.4. */
  ipVersion?: string;
  maxGroupSize: number;
  maxLocalSizes: number[];
  maxBufferBytes: number;
  memoryBytes: number;
  /** For one work-group. */
  localMemoryBytes: number;
  /** EUs, SMs or logical CPUs. */
  cores: number;
  /** The hardware threads that a core holds at once. */
  slotsPerCore?: number;
  /** The cores that share local memory, and over which a work-group may spread: an Intel subslice. Otherwise 1. */
  coresPerCluster?: number;
  groupsPerCluster?: number;
  localMemoryPerClusterBytes?: number;
  /** 32-bit registers, where the threads of a core share one file. */
  registersPerCore?: number;
  /** The rate of the cycle counter, at the highest clock. */
  cyclesPerSecond?: number;
}

/** What the compiler made of a kernel. What the driver does not say is left out. */
export interface KernelFacts {
  simdWidth?: number;
  registers?: number;
  spillBytes?: number;
  privateBytes?: number;
  /** Of its __local arrays. */
  localBytes?: number;
  maxGroupSize?: number;
}
