import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import type { App } from '../../app/app.ts';
import { DeviceHost } from '../../devices/host.ts';
import { findLibrary } from '../../system/files.js';
import { listCards, type Library, type Opened } from '../../telemetry/library.ts';
import type { PollingMethods } from '../../telemetry/polling-host.ts';

const FILE = 'libnvidia-ml.so.1';

const startFixes: Record<string, string> = {
  DRIVER_NOT_LOADED: "Load NVIDIA's kernel driver; `nvidia-smi` should then work too.",
  LIB_RM_VERSION_MISMATCH: "NVIDIA's library and kernel driver differ, as after an upgrade. Reboot.",
  NO_PERMISSION: 'Give this user access to /dev/nvidia*.',
};

export class NvmlLibrary implements Library {
  readonly host: DeviceHost<PollingMethods>;
  readonly #env: NodeJS.ProcessEnv;

  constructor({ config: { env }, log }: App, label = 'The NVML host') {
    this.#env = env;
    this.host = new DeviceHost({ label, program: 'nvml-host', env: () => env, log });
  }

  async open(): Promise<Opened> {
    if (!findLibrary(FILE, this.#env)) throw new ZescopeError('environment', `NVIDIA's ${FILE} is not installed.`);
    try {
      return { cards: await listCards(this.host), interface: 'NVML' };
    } catch (error) {
      const result = /NVML_ERROR_(\w+)/.exec(messageOf(error))?.[1];
      if (!result) throw error;
      const kind = result === 'NO_PERMISSION' ? 'denied' : 'environment';
      throw new ZescopeError(kind, `NVML did not start (${messageOf(error)}).`, { fix: startFixes[result] });
    }
  }
}
