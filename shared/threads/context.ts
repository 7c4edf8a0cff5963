/** What bounds the threads that a device holds at once. A unit is where a work-group lives: an Xe-core, an SM, a CPU. */
export interface Resources {
  units: number;
  threadsPerUnit: number;
  /** Hardware threads in one of this launch's work-groups. */
  threadsPerGroup: number;
  groupsPerUnit?: number;
  localBytes?: { perUnit: number; perGroup: number };
  /** `perThread` is for a whole hardware thread, over all its lanes. */
  registers?: { perUnit: number; perThread: number };
  /** On an Intel GPU, where threads with this many registers leave some of a unit's slots unusable. */
  largeRegisters?: { registers: number; threadsPerUnit: number };
}

/** The same launch timed without probes and with them. */
export interface ProbeEffect {
  plainNs: number;
  probedNs: number;
  /** How far apart two such times fall by chance. */
  noiseNs?: number;
  /** Each change in the generated code, such as "SIMD width 16 → 8". */
  changes?: string[];
}

/** What is known of a launch besides its thread table. An imported table has none of it. */
export interface LaunchContext {
  /** Work-groups along each dimension of the NDRange. */
  grid?: number[];
  /** What one record stands for. The default is a hardware thread. */
  record?: 'thread' | 'work-group' | 'work-item';
  /** All cores read one counter, as on a CPU. */
  sharedClock?: boolean;
  /** How many cores the device has, counted as the table's `core` counts them. */
  cores?: number;
  simdWidth?: number;
  resources?: Resources;
  probe?: ProbeEffect;
  /**
   * Set on a GPU if some work-groups were slow in every repeat: those that stayed slow when they were dealt out in
   * other orders, or why that was not tried.
   */
  reordering?: { orders: number; stillSlow: number[] } | { untried: string };
}
