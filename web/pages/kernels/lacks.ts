import type { Device } from '../../../shared/model/device.ts';
import type { Missing } from '../../../shared/model/reading.ts';
import { devices } from '../../core/state.ts';

/** Why a device lacks something. The server's fix is about finding a GPU, which is no help when the list has one. */
export function whyItLacks(
  { name, kind, unavailable }: Device,
  capability: 'counters' | 'telemetry',
): Missing | undefined {
  const missing = unavailable[capability];
  if (!missing) return undefined;
  const hasGpu = devices().some((other) => !other.unavailable[capability] && !other.unavailable.kernels);
  const fix = kind === 'cpu' && hasGpu ? 'Choose a GPU in the list of devices.' : missing.fix;
  return { ...missing, message: `No ${capability} on ${name}: ${missing.message}`, fix };
}
