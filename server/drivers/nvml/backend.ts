import { ZescopeError, errorCode, messageOf } from '../../../shared/base/errors.ts';
import type { App, Service } from '../../app/app.ts';
import { DeviceHost } from '../../devices/host.ts';
import { findLibrary } from '../../system/files.js';
import { listCards, type Opened, type TelemetryBackend } from '../../telemetry/backend.ts';
import type { PollingMethods } from '../../telemetry/polling-host.ts';

const FILE = 'libnvidia-ml.so.1';

const startFixes: Record<string, string> = {
  NVML_ERROR_DRIVER_NOT_LOADED: "Load NVIDIA's kernel driver; `nvidia-smi` should then work too.",
  NVML_ERROR_LIB_RM_VERSION_MISMATCH: "NVIDIA's library and kernel driver differ, as after an upgrade. Reboot.",
  NVML_ERROR_NO_PERMISSION: 'Give this user access to /dev/nvidia*.',
};

export class NvmlBackend implements TelemetryBackend {
  readonly host: DeviceHost<PollingMethods>;
  readonly #env: NodeJS.ProcessEnv;

  constructor(app: App, label = 'The NVML host') {
    this.#env = app.config.env;
    this.host = new DeviceHost({ label, program: 'nvml-host', env: () => this.#env, app });
  }

  async open(): Promise<Opened> {
    if (!findLibrary(FILE, this.#env)) throw new ZescopeError('environment', `NVIDIA's ${FILE} is not installed.`);
    try {
      return { cards: await listCards(this.host), interface: 'NVML' };
    } catch (error) {
      const code = errorCode(error);
      if (!code.startsWith('NVML_')) throw error;
      const kind = code === 'NVML_ERROR_NO_PERMISSION' ? 'denied' : 'environment';
      throw new ZescopeError(kind, `NVML did not start (${messageOf(error)}).`, { fix: startFixes[code] });
    }
  }
}

export const nvmlBackend: Service<NvmlBackend> = (app) => new NvmlBackend(app);
