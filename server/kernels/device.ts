import { existsSync } from 'node:fs';
import type { Measuring } from '../../shared/kernels/launch.ts';
import type { Device, DeviceKind } from '../../shared/model/device.ts';
import type { App } from '../app/app.ts';
import { deviceRegistry } from '../devices/registry.ts';

/** A guess before the devices are listed, for the kinds whose runner loads OpenCL, which is slow to start. */
export function likelyKind({ config }: App, name: Measuring['device']): DeviceKind | undefined {
  if (name === 'cpu') return 'cpu';
  return !config.simulate && existsSync('/dev/nvidiactl') ? 'nvidia' : undefined;
}

/** The named device, or the first that runs kernels. The CPU comes before a simulated GPU that only stands in for none. */
export async function findKernelDevice(app: App, name: Measuring['device']): Promise<Device> {
  const registry = app.get(deviceRegistry);
  if (name !== undefined) return registry.find(name, 'kernels');
  const real = (await registry.list()).devices.find(({ simulated, unavailable }) => !simulated && !unavailable.kernels);
  return app.config.simulate === 'auto' && real ? real : registry.find(name, 'kernels');
}
