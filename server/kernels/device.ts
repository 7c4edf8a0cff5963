import type { Measuring } from '../../shared/kernels/launch.ts';
import type { Device } from '../../shared/model/device.ts';
import type { App } from '../app/app.ts';
import { deviceRegistry } from '../devices/registry.ts';

/** The named device, or the first that runs kernels. The CPU comes before a simulated GPU that only stands in for none. */
export async function findKernelDevice(app: App, name: Measuring['device']): Promise<Device> {
  const registry = app.get(deviceRegistry);
  if (name !== undefined) return registry.find(name, 'kernels');
  const real = (await registry.list()).devices.find(({ simulated, unavailable }) => !simulated && !unavailable.kernels);
  return app.config.simulate === 'auto' && real ? real : registry.find(name, 'kernels');
}
