import type { Capability, Device } from '../../shared/model/device.ts';
import type { Missing } from '../../shared/model/reading.ts';
import type { App } from '../app/app.ts';

/** A device as one library sees it. */
export interface ListedDevice extends Omit<Device, 'index' | 'unavailable'> {
  /** What this library does for it: true, or why not. */
  offers: Partial<Record<Capability, true | Missing>>;
}

export interface DeviceProvider {
  name: string;
  /** Throws, with the cause and its fix, when the library is absent or fails. */
  discover: (app: App) => Promise<ListedDevice[]>;
  /** Makes the next `discover` look afresh. */
  forget?: (app: App) => Promise<void>;
}
