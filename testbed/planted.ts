/** What the made-up GPU reads. Each is a file in /sys/devices/stand-in, which the stand-in reads as it needs it. */
export const planted = {
  'card-watts': 150,
  'package-watts': 120,
  'gpu-watts': 90,
  'memory-watts': 20,
  /** Every energy counter starts from this when it is planted. Those of PMT wrap at 262,144 J. */
  'energy-joules': 1000,
  /** Taken off every energy counter, until it is 0 again. */
  'energy-step-back-joules': 0,
  'gpu-celsius': 61,
  'memory-celsius': 66,
  'regulator-celsius': 72,
  'memory-bytes': 12216 * 2 ** 20,
  'memory-used-bytes': 3072 * 2 ** 20,
  'memory-read-bytes-per-second': 64e9,
  'memory-written-bytes-per-second': 32e9,
  'pcie-received-bytes-per-second': 2e9,
  'pcie-sent-bytes-per-second': 1e9,
  /** Each engine's share of the time. The PMU gives it always, and fdinfo as the work of each `startClient()`. */
  'render-busy': 0.1,
  'copy-busy': 0.2,
  'decode-busy': 0.3,
  'enhance-busy': 0.4,
  'compute-busy': 0.8,
  'client-memory-bytes': 2048 * 2 ** 20,
  /** A launch takes the first, and the second for each of its work-groups. A process reads these three once. */
  'kernel-us': 1000,
  'work-group-us': 0,
  /** Of xe's copy engine. Where the driver copies with a kernel, that takes a kernel's time. */
  'copy-bytes-per-second': 10e9,
  /** Of the timestamp that a flush writes. Tiger Lake's has 36. */
  'timestamp-bits': 64,
};

export type Planted = typeof planted;

/** Each holds while its file is there. */
export type Fault =
  /** xe refuses every ioctl, and i915 new work. sysfs goes on. */
  | 'wedged'
  | 'unplugged'
  /** As older kernels do without CAP_PERFMON. */
  | 'hides-memory-use'
  /** As with perf_event_paranoid at 0. */
  | 'open-pmu'
  /** As xe's hwmon does when it cannot read the register. */
  | 'energy-reads-zero';
